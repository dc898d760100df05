import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { ConfigFile } from "./config-file.ts";
import { jsonConfig } from "./json-config.ts";

const folder = mkdtempSync(join(tmpdir(), "ps-config-"));
afterAll(() => rmSync(folder, { recursive: true }));

const entry = { command: "C:\\Program Files\\nöde $& .exe", args: ['a "b"', "--profile", "1f"], env: { A: "b" } };
let files = 0;

function saved(content: string | Buffer, extension = "json") {
  const path = join(folder, `${++files}.${extension}`);
  writeFileSync(path, content);
  return { path, open: () => new ConfigFile(path, "servers"), text: () => readFileSync(path, "utf8") };
}

const other = '"other": {"command": "x",   "args": [1,2]}';

describe("adding, changing and removing the entry leaves every other byte", () => {
  test.each([
    ["json", "one line", `{"servers":{${other}}}`],
    ["json", "tabs", `{\n\t"servers": {\n\t\t${other}\n\t}\n}\n`],
    ["json", "a BOM and CRLF", `\uFEFF{\r\n  "servers": {\r\n    ${other}\r\n  }\r\n}\r\n`],
    ["json", "comments", `// top\n{\n  "servers": { // mine\n    /* first */ ${other} // last\n  }\n}`],
    ["json", "trailing commas", `{\n  "servers": {\n    ${other},\n  },\n}\n`],
    ["json", "no servers but a comment", `{\n  "servers": {\n    // none yet\n  }\n}\n`],
    ["json", "the section twice", `{\n  "servers": {},\n  "servers": {\n    ${other}\n  }\n}\n`],
    ["json", "the name in another section", `{"projects": {"servers": {"parrotscribe": 1}}, "servers": {${other}}}`],
    ["toml", "nothing", ""],
    ["toml", "tables and comments", '# top\nmodel = "x" # why\n\n[servers.other]\ncommand = "x"\n# end\n'],
    ["toml", "a BOM and CRLF", '\uFEFFmodel = "x"\r\n\r\n[servers.other]\r\ncommand = "x"\r\n'],
    ["toml", "inline servers", '[servers]\nother = { command = "x" }\n'],
    ["toml", "dotted keys", 'servers.other.command = "x"\n'],
    ["toml", "the header inside a string", 'note = """\n[servers.parrotscribe]\ncommand = "no"\n"""\n'],
  ])("%s with %s", (extension, _what, original) => {
    const file = saved(original, extension);
    for (const written of [entry, { command: "new", args: [] }]) {
      file.open().write(written);
      expect(file.open().entry).toEqual(written);
      if (original.includes("\r\n")) expect(file.text()).not.toMatch(/(?<!\r)\n/);
    }
    file.open().write(undefined);
    expect(file.text()).toBe(original);
  });
});

test.each(["", " \n", "\uFEFF", "{}", "{ }\n", '{"theme": "dark"}'])(
  "%j becomes JSON that a strict host reads",
  (original) => {
    const file = saved(original);
    file.open().write(entry);
    expect(JSON.parse(file.text()).servers).toEqual({ parrotscribe: entry });
    file.open().write(undefined);
    expect(JSON.parse(file.text()).servers).toEqual({});
  },
);

test("strict JSON stays strict wherever the host has moved the entry", () => {
  const servers = fc.shuffledSubarray(["a", "b", "parrotscribe", "c"]);
  fc.assert(
    fc.property(servers, fc.jsonValue(), fc.constantFrom("", "  ", "\t"), (names, value, indent) => {
      const settings = (kept: string[]) => ({
        value,
        servers: Object.fromEntries(kept.map((name) => [name, { value }])),
      });
      const text = JSON.stringify(settings(names), null, indent);
      const without = JSON.parse(JSON.stringify(settings(names.filter((name) => name !== "parrotscribe"))));
      expect(JSON.parse(jsonConfig.edit(text, "servers", "parrotscribe", undefined))).toEqual(without);
      without.servers.parrotscribe = entry;
      expect(JSON.parse(jsonConfig.edit(text, "servers", "parrotscribe", entry))).toEqual(without);
    }),
    { seed: 1 },
  );
});

test.each([
  ["json", `{"servers": {\n${other}, // theirs\n"parrotscribe": {} }}`, `{"servers": {\n${other} // theirs\n }}`],
  [
    "toml",
    '[servers."parrotscribe"] # old\ncommand = "x"\n\n# theirs\n[servers.b]\n\n[servers.parrotscribe.env]\nA = "b"\n',
    "\n# theirs\n[servers.b]\n",
  ],
  ["toml", '[servers]\nparrotscribe = { command = "x" }\nb.command = "y"\n', '[servers]\nb.command = "y"\n'],
])("a %s entry written by hand goes without its neighbours' comments", (extension, original, expected) => {
  const file = saved(original, extension);
  file.open().write(undefined);
  expect(file.text()).toBe(expected);
});

test.each([
  ["json", '{\n"key": "hunter2" "b": 1}', "line 2 is not valid JSON (comma expected)"],
  ["json", '["hunter2"]', "it does not hold a JSON object"],
  ["json", '{"servers": ["hunter2"]}', '"servers" does not hold servers by name'],
  ["json", Buffer.from("\uFEFF{}", "utf16le"), "it is not UTF-8 text"],
  ["json", "[".repeat(100_000), "it is nested too deeply"],
  ["toml", 'a = 1\nkey = hunter2"', "line 2 is not valid TOML"],
  ["toml", 'servers = { other = { key = "hunter2" } }', "cannot be edited safely"],
])("refusal %#: the %s file is untouched, and none of it is quoted", (extension, original, cause) => {
  const file = saved(original, extension);
  expect(() => file.open().write(entry)).toThrow(cause);
  expect(() => file.open().write(entry)).not.toThrow("hunter2");
  expect(readFileSync(file.path)).toEqual(Buffer.from(original));
});

test("a read-only file is refused, and another keeps its mode", () => {
  const file = saved("{}");
  chmodSync(file.path, 0o444);
  expect(() => file.open().write(entry)).toThrow("read-only");
  chmodSync(file.path, 0o664);
  file.open().write(entry);
  expect(statSync(file.path).mode & 0o777).toBe(0o664);
});

test.each([true, false])("a link stays a link (its file exists: %s)", (exists) => {
  const dotfiles = join(folder, `dotfiles-${exists}`);
  const link = join(folder, `link-${exists}.json`);
  mkdirSync(dotfiles);
  if (exists) writeFileSync(join(dotfiles, "mcp.json"), "{}");
  symlinkSync(join(`dotfiles-${exists}`, "mcp.json"), link);
  new ConfigFile(link, "servers").write(entry);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(new ConfigFile(join(dotfiles, "mcp.json"), "servers").entry).toEqual(entry);
});

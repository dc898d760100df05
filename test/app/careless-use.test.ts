import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { entryPath } from "../../src/platform/installation.ts";
import { PASSPHRASE, until } from "../support/app.ts";
import { sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { lacking, needPrograms } from "../support/programs.ts";

const app = sharedApp();
const seed = async (fields = {}) =>
  (await app.withStore((store) => seedSession(store, { lines: [["Ana", "Hello there."]], ...fields }))).id;
const refusal = (pattern: RegExp) => ({ status: 1, stdout: "", stderr: expect.stringMatching(pattern) });

/** Runs a command in a pseudo-terminal. */
function inTerminal(context, command: string) {
  if (process.platform !== "linux") lacking(context.skip, "this needs util-linux's script");
  needPrograms(context, "script");
  const env = { ...app.env, NODE: process.execPath, CLI: entryPath("parrotscribe") };
  const child = spawn("script", ["-qec", `stty cols 120 rows 40; "$NODE" "$CLI" ${command}`, "/dev/null"], { env });
  onTestFinished(() => void child.kill());
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  const sees = async (text: string) => {
    await until(() => screen.includes(text));
    screen = screen.slice(screen.indexOf(text) + text.length);
  };
  return { sees, type: (keys: string) => child.stdin.write(keys) };
}

test("an empty path is not the current folder", async () => {
  expect(await app.cli(["import", ""])).toMatchObject(refusal(/path is empty/));
});

test("an export goes where its path means, and never under a name of another format", async () => {
  const id = await seed();
  expect((await app.cli(["export", id, "-o", "-"])).stdout).toContain("Hello there.");
  await app.cli(["export", id, "--output=~/talk.txt"]);
  expect(readFileSync(join(app.scratch, "user", "talk.txt"), "utf8")).toContain("Ana: Hello there.");
  expect(await app.cli(["export", id, "-o", "talk.mp3"])).toMatchObject(refusal(/no \.mp3 export/));
  expect(existsSync(join(app.scratch, "talk.mp3"))).toBe(false);
});

test("no export or backup is written into the library's folder, even through a link", async () => {
  const id = await seed();
  symlinkSync(app.home.library, join(app.scratch, "link"), "junction");
  for (const args of [
    ["backup", join(app.home.library, "library.db")],
    ["export", id, "-o", "link/keys.json"],
    ["export", "--all", "-o", "link/new/folder"],
  ]) {
    expect(await app.cli([...args, "--overwrite"])).toMatchObject(refusal(/library's own folder/));
  }
  expect((await app.cli(["export", id, "-o", `${app.home.library}.md`])).status).toBe(0);
});

test("a tag may be typed as listings show it", async () => {
  const sessionId = await seed();
  expect((await app.json("edit", sessionId, "--tags", "#work, sales")).tags).toEqual(["sales", "work"]);
  expect((await app.json("list", "--tag", "#sales")).sessions).toMatchObject([{ sessionId }]);
});

test("a retention of 0 days is not guessed at", async () => {
  expect(await app.cli(["retention", "--audio", "0"])).toMatchObject(refusal(/1 day.*forever/));
});

test("an edit that fails leaves a private session private", async () => {
  const sessionId = await seed({ private: 1 });
  expect((await app.cli(["edit", sessionId, "--no-private", "--title", ""])).status).toBe(1);
  expect((await app.owner.call("get_session", { sessionId })).private).toBe(true);
  expect((await app.json("edit", sessionId, "--no-private", "--title", "Open")).private).toBeUndefined();
});

test("audio that is not transcribed yet is not deleted as if its words were kept", async () => {
  const id = await seed({ state: "transcribing", hasAudio: 1 });
  expect(await app.cli(["delete", id, "--audio", "--yes"])).toMatchObject(refusal(/not transcribed yet/));
});

test("a home that is a file gets one line, and no stack trace", async () => {
  const file = join(app.scratch, "a-file");
  writeFileSync(file, "");
  expect(await app.cli(["list"], { env: { PARROTSCRIBE_HOME: file } })).toMatchObject(
    refusal(/^.*a-file.*PARROTSCRIBE_HOME\.\n$/),
  );
});

test("a secret is read from a pipe that stays open", async () => {
  const child = app.spawn(["passphrase"]);
  child.stdin?.write(`${PASSPHRASE}\n`);
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a cancelled import of a large transcript stores nothing, and the next one works", async () => {
  const [large, small] = [join(app.scratch, "large.txt"), join(app.scratch, "small.txt")];
  writeFileSync(large, "Ana: We went on and on.\nBo: So we did.\n".repeat(100_000));
  writeFileSync(small, "Ana: Short.\nBo: Yes.");
  await app.owner.call("import_files", { paths: [large] }, { signal: AbortSignal.timeout(300) }).catch(() => {});
  expect((await app.json("import", small)).sessions).toMatchObject([{ title: "small" }]);
  expect((await app.json("list")).sessions).not.toContainEqual(expect.objectContaining({ title: "large" }));
});

test("a short or mistyped new passphrase is asked for again", async (context) => {
  const { sees, type } = inTerminal(context, "passphrase");
  const answers = [
    ["A new passphrase", "short"],
    ["at least 8", "long enough"],
    ["again", "long enuogh"],
    ["A new passphrase", PASSPHRASE],
    ["again", PASSPHRASE],
  ];
  for (const [prompt, answer] of answers) {
    await sees(prompt);
    type(`${answer}\r`);
  }
  await sees("new passphrase protects");
  await app.withStore(() => {});
});

test("a secret is not awaited from a terminal that cannot show the prompt", async (context) => {
  await inTerminal(context, "passphrase 2>&1 | cat").sees("is needed");
});

test("Ctrl+C after a new recovery code says that it has replaced the old one", async (context) => {
  const { sees, type } = inTerminal(context, "recovery-code --yes");
  await sees("Have you saved");
  type("\x03");
  await sees("now the only one that works");
});

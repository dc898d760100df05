import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { TestApp } from "../support/app.ts";
import { connectAgent, RawStdio } from "../support/mcp.ts";
import { hostFile, hostFiles } from "./host-files.ts";

let app: TestApp;
beforeEach(async () => {
  app = await TestApp.start();
});
afterEach(() => app.dispose());

const clients = async () => (await app.owner.call("list_clients", {})).clients;

function editJson(path: string, change: (value) => void) {
  const value = JSON.parse(readFileSync(path, "utf8"));
  change(value);
  writeFileSync(path, JSON.stringify(value));
}

async function reaches(launch) {
  const agent = await connectAgent(app, { launch, era: "raw" });
  const answer = await agent.call("list_sessions");
  await agent.close();
  return answer.error?.code ?? "reached";
}

test("A6 each host connects through its own entry, and disconnect ends that and restores its file", async () => {
  for (const host of Object.keys(hostFiles)) {
    const file = hostFile(app, host);
    const original = file.path.endsWith(".toml")
      ? '# mine\n[mcp_servers.other]\ncommand = "x"\n'
      : `{\n    "${file.section}": {\n        "other": { "command": "x" }\n    }\n}\n`;
    file.save(original);
    const { clientId, configFile } = await app.json("connect", host);
    expect(configFile).toBe(file.path);
    expect(await clients()).toMatchObject([{ id: clientId, level: "enabled" }]);
    expect((await clients())[0].resultBudgetBytes).toBeGreaterThan(0);

    const shim = new RawStdio(file.entry());
    await shim.initialize();
    expect((await shim.request("tools/call", { name: "list_sessions" })).structuredContent.totalCount).toBe(0);
    expect(await app.json("disconnect", host)).toMatchObject({ wasConnected: true });
    expect(await shim.exited).toBe(1);
    expect(file.text()).toBe(original);
    expect(await clients()).toEqual([]);
  }
  expect(readdirSync(join(app.home.root, "profiles"))).toEqual(["session-bus"]);
});

test("A5 with no keychain the credential is in a 0600 file, connect says so, and the entry has only a profile", async () => {
  const { stdout } = await app.cli(["connect", "cursor"]);
  const [{ id }] = await clients();
  const credentialFile = join(app.home.root, "profiles", `${id}.json`);
  expect(stdout).toContain("MCP was off, and is now on.");
  expect(stdout).toContain(`There is no keychain to use, so the credential is in ${credentialFile}`);
  expect(statSync(credentialFile).mode & 0o777).toBe(0o600);
  expect(hostFile(app, "cursor").entry()).toEqual({
    type: "stdio",
    command: expect.stringMatching(/^\/.*node$/),
    args: [expect.stringMatching(/^\/.*parrotscribe-mcp-shim/), "--profile", id],
    env: { PARROTSCRIBE_HOME: app.home.root },
  });
});

test("A6 a connection survives 89 days unused but not 91, and connecting again keeps its terms", async () => {
  await app.json("connect", "gemini", "--level", "simple", "--tags", "work");
  const file = hostFile(app, "gemini");
  async function restartAfter(days: number) {
    await app.stop();
    editJson(app.home.clientsFile, ({ clients: [client] }) => {
      client.createdAtMs = 0;
      client.lastUsedAtMs = Date.now() - days * 86_400_000;
    });
    await app.serve();
  }
  await restartAfter(89);
  expect(await reaches(file.entry())).toBe("reached");
  expect(Date.now() - Date.parse((await clients())[0].lastUsedAt)).toBeLessThan(86_400_000);

  await restartAfter(91);
  const expired = new RawStdio(file.entry());
  expect(await expired.exited).toBe(1);
  expect(expired.stderr).toMatch(/expired.*parrotscribe connect/);
  await app.json("connect", "gemini");
  expect(await reaches(file.entry())).toBe("reached");
  expect(await clients()).toMatchObject([{ level: "simple", scope: { tags: ["work"] } }]);
});

test("ChatGPT and Codex are one client, and connecting twice cuts nobody off", async () => {
  const first = await app.json("connect", "codex");
  const file = hostFile(app, "codex");
  file.save(`${file.text()}disabled_tools = ["delete_session"]\n`);
  const before = file.text();
  expect((await app.json("connect", "chatgpt", "--level", "simple")).clientId).toBe(first.clientId);
  expect(file.text()).toBe(before);
  expect(await clients()).toMatchObject([{ level: "simple" }]);
  const { hosts } = await app.json("connect");
  expect(hosts.filter((host) => host.clientId).map((host) => host.host)).toEqual(["chatgpt", "codex"]);
});

test("an entry written by hand survives disconnect, and connect replaces its token but not its settings", async () => {
  const file = hostFile(app, "gemini");
  const byHand = { command: "shim", env: { PARROTSCRIBE_MCP_TOKEN: "old" }, excludeTools: ["delete_audio"] };
  file.save(JSON.stringify({ mcpServers: { parrotscribe: byHand } }));
  expect(await app.json("disconnect", "gemini")).toMatchObject({ wasConnected: false });
  expect(file.entry()).toEqual(byHand);
  expect((await app.json("connect", "gemini")).notes.join()).toContain("has been replaced");
  expect(file.entry().excludeTools).toEqual(["delete_audio"]);
  expect(file.text()).not.toContain("PARROTSCRIBE_MCP_TOKEN");
});

test.each([
  ["broken", "{ oops", 0o644, "line 1 is not valid JSON"],
  ["read-only", "{}", 0o444, "read-only"],
])("a %s file is refused, and no client, credential or listener is left", async (_what, content, mode, cause) => {
  const file = hostFile(app, "cursor");
  file.save(content);
  chmodSync(file.path, mode);
  expect(await app.cli(["connect", "cursor"])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(file.text()).toBe(content);
  expect(await clients()).toEqual([]);
  expect(readdirSync(app.home.root, { recursive: true }).filter((name) => /profiles.*json/.test(name))).toEqual([]);
  expect(await app.json("mcp", "status")).toEqual({ enabled: false });
});

test("A6 disconnect ends access even when the host's file has been broken", async () => {
  await app.json("connect", "cursor");
  hostFile(app, "cursor").save("{ oops");
  expect((await app.json("disconnect", "cursor")).notes.join()).toContain("could not be removed");
  expect(await clients()).toEqual([]);
});

test("the command's own CODEX_HOME counts, and disconnect finds every file that was written", async () => {
  const moved = join(app.scratch, "elsewhere", "config.toml");
  await app.cli(["connect", "codex"], { env: { CODEX_HOME: "elsewhere" } });
  expect(readFileSync(moved, "utf8")).toContain("[mcp_servers.parrotscribe]");
  expect(existsSync(hostFile(app, "codex").path)).toBe(false);
  await app.json("connect", "codex", "--config-file", "second.toml");
  await app.json("disconnect", "codex");
  for (const file of [moved, join(app.scratch, "second.toml")]) expect(readFileSync(file, "utf8")).toBe("");
});

test("an entry whose Node an upgrade has removed is mended at the next start", async () => {
  const { clientId } = await app.json("connect", "claude-code");
  const file = hostFile(app, "claude-code");
  const gone = join(app.scratch, "node-v18", "node");
  await app.stop();
  editJson(file.path, ({ mcpServers }) => Object.assign(mcpServers.parrotscribe, { command: gone }));
  editJson(join(app.home.root, "profiles", `${clientId}.json`), ({ programs }) => programs.fill(gone, 0, 1));
  await app.serve();
  expect(await reaches(file.entry())).toBe("reached");
});

test("A9 a connection is not renewed while its scope is locked away", async () => {
  const { clientId } = await app.json("connect", "cursor", "--tags", "work");
  await app.stop();
  rmSync(join(app.home.root, "profiles", `${clientId}.json`));
  await app.serve({ PARROTSCRIBE_PASSPHRASE: undefined });
  await expect(app.owner.call("connect_host", { host: "cursor" })).rejects.toThrow("open the library");
  await app.json("connect", "cursor");
  expect(await clients()).toMatchObject([{ scope: { tags: ["work"] } }]);
});

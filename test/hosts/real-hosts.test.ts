import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { agentProgram, agentToolEnvironment, needAgentTool } from "../support/agent-tools.ts";
import { TestApp } from "../support/app.ts";
import { seedSession } from "../support/library.ts";
import { type Launch, RawStdio } from "../support/mcp.ts";
import { lacking, projectRoot } from "../support/programs.ts";
import { hostFile } from "./host-files.ts";

const noNetwork = ["--net", "--map-current-user"];

let app: TestApp;
let project: string;
beforeAll(async () => {
  app = await TestApp.start();
  project = join(app.scratch, "project");
  mkdirSync(project);
  await app.withStore((store) => seedSession(store, { title: "Roadmap" }));
});
afterAll(() => app.dispose());

/** The pinned copy, in the scratch home, in a network namespace that holds nothing. */
function isolated(context, tool: string, ...args: string[]): Launch {
  needAgentTool(context, tool);
  if (spawnSync("unshare", [...noNetwork, "true"]).status !== 0)
    lacking(context.skip, "unshare cannot cut the network");
  const env = agentToolEnvironment(app);
  return { command: "unshare", args: [...noNetwork, `--wd=${project}`, agentProgram(tool), ...args], env };
}

async function output({ command, args, env }: Launch): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(command, args, { env });
  return stdout + stderr;
}

test("Codex connects, and calls a tool", async (context) => {
  const launch = isolated(context, "codex", "app-server");
  await app.json("connect", "codex");
  const codex = new RawStdio(launch);
  onTestFinished(() => codex.close());
  await codex.request("initialize", { clientInfo: { name: "test", version: "1" } });
  codex.send({ method: "initialized" });
  const { data } = await codex.request("mcpServerStatus/list", {});
  expect(Object.keys(data.find((server) => server.name === "parrotscribe").tools)).toHaveLength(16);

  const { thread } = await codex.request("thread/start", {});
  const call = { threadId: thread.id, server: "parrotscribe", tool: "list_sessions", arguments: {} };
  expect((await codex.request("mcpServer/tool/call", call)).structuredContent.sessions[0].title).toBe("Roadmap");
});

test("Codex installs the plugin and finds its skills", async (context) => {
  await output(isolated(context, "codex", "plugin", "marketplace", "add", projectRoot));
  await output(isolated(context, "codex", "plugin", "add", "parrotscribe@parrotscribe"));
  const codex = new RawStdio(isolated(context, "codex", "app-server"));
  onTestFinished(() => codex.close());
  await codex.request("initialize", { clientInfo: { name: "test", version: "1" } });
  const { data } = await codex.request("skills/list", {});
  const names = data[0].skills.map((skill) => skill.name).filter((name) => name.startsWith("parrotscribe"));
  expect(names.sort()).toEqual(["parrotscribe:listen", "parrotscribe:recap", "parrotscribe:research"]);
});

test("Gemini CLI connects, and no longer once the client is revoked", async (context) => {
  const launch = isolated(context, "gemini", "mcp", "list");
  const settings = hostFile(app, "gemini");
  settings.save('{\n  // no statistics\n  "privacy": { "usageStatisticsEnabled": false }\n}\n');
  writeFileSync(join(settings.path, "../trustedFolders.json"), JSON.stringify({ [project]: "TRUST_FOLDER" }));
  const { clientId } = await app.json("connect", "gemini");
  expect(await output(launch)).toMatch(/parrotscribe.* - Connected/);
  await app.owner.call("revoke_client", { id: clientId });
  expect(await output(launch)).toMatch(/parrotscribe.* - Disconnected/);
});

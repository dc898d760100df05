import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { agentProgram, agentToolEnvironment, needAgentTool } from "../support/agent-tools.ts";
import { TestApp } from "../support/app.ts";
import { enableMcp, shimLaunch } from "../support/mcp.ts";
import { tokenProxy } from "./token-proxy.ts";

// These ask for tools, prompts or resources that only the suite's own sample server has.
const scenariosWithFixtures =
  /^(tools-call-|prompts-get-|resources-(read|templates-read)|elicitation-|input-required-result-|json-schema-2020-12|server-sse-polling|http-custom-header-)/;
// So do these two checks of server-stateless.
const checksWithFixtures = ["sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"];

let app: TestApp;
let url: string;
let token: string;
beforeAll(async () => {
  app = await TestApp.start();
  url = await enableMcp(app, true);
  ({ token } = await app.owner.call("add_client", { name: "Checker", rateLimited: false }));
});
afterAll(() => app.dispose());

function run(program: string, ...args: string[]): Promise<{ failed: boolean; stdout: string; stderr: string }> {
  const options = { env: agentToolEnvironment(app), cwd: app.scratch, maxBuffer: 2 ** 26 };
  return new Promise((done) =>
    execFile(program, args, options, (error, stdout, stderr) => done({ failed: !!error, stdout, stderr })),
  );
}

test.for([
  ["2025-11-25", 12],
  ["2026-07-28", 10],
] as const)(
  "the conformance suite for %s passes every scenario that needs no fixture",
  async ([version, count], context) => {
    needAgentTool(context, "conformance");
    const proxy = await tokenProxy(url, token);
    onTestFinished(proxy.close);
    const results = join(app.scratch, version);
    await run(
      agentProgram("conformance"),
      "server",
      "--url",
      proxy.url,
      "--suite",
      "all",
      "--spec-version",
      version,
      "-o",
      results,
    );

    const scenarios = readdirSync(results).filter(
      (folder) => !scenariosWithFixtures.test(folder.replace("server-", "")),
    );
    const checks = scenarios.flatMap((folder) =>
      JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8")),
    );
    const faults = checks.filter(
      ({ status, id }) => /FAILURE|WARNING/.test(status) && !checksWithFixtures.includes(id),
    );
    expect(faults).toEqual([]);
    expect(scenarios).toHaveLength(count);
  },
);

test("the Inspector's strict schema check is clean", async (context) => {
  needAgentTool(context, "inspector");
  const config = join(app.scratch, "inspector.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { parrotscribe: shimLaunch(app, token) } }));
  const args = ["--cli", "--config", config, "--server", "parrotscribe", "--method", "tools/list", "--strict"];
  const { failed, stdout, stderr } = await run(agentProgram("inspector", "mcp-inspector"), ...args);
  const findings = stderr.split("\n").filter((line) => line && !/^\[mcp-inspector\].*secret/i.test(line));
  expect({ failed, findings }).toEqual({ failed: false, findings: [] });
  expect(JSON.parse(stdout).tools).toHaveLength(16);
});

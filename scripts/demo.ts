import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { decode } from "@toon-format/toon";
import { clock } from "../src/contract/dates.ts";
import type { InputOf, OperationName, OutputOf } from "../src/contract/operations.ts";
import { shimPath } from "../src/hosts/launch.ts";
import { entryPath } from "../src/platform/installation.ts";

interface Row {
  at: number;
  speaker: string;
  text: string;
  status: "C" | "U";
}

const QUERY = "payment page";

const home = mkdtempSync(join(tmpdir(), "parrotscribe-demo-"));
const env = { ...process.env, PARROTSCRIBE_HOME: home, PARROTSCRIBE_PASSPHRASE: randomUUID() };
const agent = new Client({ name: "demo", version: "1" });

async function parrotscribe(...args: string[]): Promise<string> {
  const running = promisify(execFile)(process.execPath, [entryPath("parrotscribe"), ...args], { env });
  if (args[0] === "models") running.child.stderr?.pipe(process.stderr);
  return (await running).stdout;
}

async function tool<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const result = await agent.callTool({ name, arguments: input });
  if (result.isError) throw new Error(JSON.stringify(result.content));
  return result.structuredContent as OutputOf<Name>;
}

async function follow(sessionId: string): Promise<void> {
  let cursor: { epoch?: number; sinceSequence?: number } = {};
  for (let isLive = true; isLive; ) {
    const { epoch, sinceSequence, text, state, hasMore } = await tool("live_transcript", {
      sessionId,
      ...cursor,
      waitSeconds: 20,
    });
    const rows = text ? (decode(text) as unknown as Row[]) : [];
    for (const row of rows)
      if (row.status === "C") console.log(`  [${clock(row.at * 1000)}] ${row.speaker}: ${row.text}`);
    if (state === "error") throw new Error((await tool("get_status", {})).problem);
    cursor = { epoch, sinceSequence };
    isLive = state !== "paused" || hasMore;
  }
}

async function cleanUp(): Promise<void> {
  await agent.close();
  await parrotscribe("quit");
  rmSync(home, { recursive: true, force: true });
}

process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));
try {
  console.log("Preparing a throwaway encrypted library and the speech model.");
  await parrotscribe("models", "download");
  await parrotscribe("mcp", "enable");
  const { token } = JSON.parse(await parrotscribe("client", "add", "Demo agent", "--json"));
  const shimEnv = { PARROTSCRIBE_HOME: home, PARROTSCRIBE_MCP_TOKEN: token };
  await agent.connect(new StdioClientTransport({ command: process.execPath, args: [shimPath], env: shimEnv }));

  const side = (name: string): string => join(import.meta.dirname, "demo", `${name}.wav`);
  const files = ["--mic-file", side("microphone"), "--system-file", side("system")];
  const { sessionId } = JSON.parse(
    await parrotscribe("record", "start", "--title", "Website launch", ...files, "--json"),
  );
  console.log(
    `\nA two-voice meeting is playing. An MCP client follows it with live_transcript (${(await tool("get_status", {})).model}):\n`,
  );
  await follow(sessionId);

  console.log(`\nThe client calls search_sessions for "${QUERY}":\n`);
  const { sessions } = await tool("search_sessions", { query: QUERY });
  if (sessions.length === 0) throw new Error("The search found nothing.");
  for (const { title, segment, excerpt } of sessions) console.log(`  ${title}, segment ${segment}: ${excerpt}`);
} finally {
  await cleanUp();
}

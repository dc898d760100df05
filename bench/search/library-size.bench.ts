import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { TestApp } from "../../test/support/app.ts";
import { type Agent, connectAgent } from "../../test/support/mcp.ts";
import { printTable } from "../speech/table.ts";
import { appWithLibrary } from "../support/large-library.ts";
import { median, sessionCountOption, timed } from "./timing.ts";

const STARTS = 7;
const CALLS = 100;
const SETTLE_MS = 15_000;

const counts = [100, sessionCountOption()];
const apps: TestApp[] = [];
const rows: (string | number)[][] = [];

/** The libraries take turns, so that a busy moment falls on both. */
async function compare(
  label: string,
  rounds: number,
  measure: (side: number, round: number) => Promise<{ ms: number }>,
) {
  const times: number[][] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const side of [0, 1]) times[side].push((await measure(side, round)).ms);
  }
  const [small, large] = times.map(median);
  rows.push([label, small, large, large / small, "under 2"]);
}

const residentMb = (app: TestApp): number =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", `${app.process?.pid}`], { encoding: "utf8" })) / 1024;

try {
  for (const count of counts) apps.push(await appWithLibrary(count));
  await compare("Start the app, ms", STARTS, async (side) => {
    await apps[side].stop();
    return timed(async () => (await apps[side].serve()).owner.call("list_sessions", { limit: 1 }));
  });
  await sleep(SETTLE_MS);
  const [small, large] = apps.map(residentMb);

  const agents: Agent[] = await Promise.all(apps.map((app) => connectAgent(app, { bulkGuarded: false })));
  await compare("List 20 sessions, ms", CALLS, (side) => timed(() => agents[side].call("list_sessions")));
  await compare("Read a page of 100 segments, ms", CALLS, async (side, round) => {
    const offset = (round * counts[side]) / CALLS;
    const [{ sessionId }] = (await agents[side].call("list_sessions", { limit: 1, offset })).sessions;
    return timed(() => agents[side].call("read_transcript", { sessionId, sinceSegment: 200, limit: 100 }));
  });
  rows.push(["Idle memory, MB", small, large, large / small, "under 150 MB"]);
  printTable(["Median", ...counts.map((count) => `${count} sessions`), "Ratio", "Target"], rows);
  for (const agent of agents) await agent.close();
} finally {
  for (const app of apps) await app.dispose();
}

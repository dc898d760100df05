import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostFile } from "../../test/hosts/host-files.ts";
import { agentToolPath } from "../../test/support/agent-tools.ts";
import { TestApp } from "../../test/support/app.ts";
import { keychainPrograms, TestKeychain } from "../../test/support/keychain.ts";
import { enableMcp, type Launch, RawStdio, shimLaunch } from "../../test/support/mcp.ts";
import { findProgram } from "../../test/support/programs.ts";
import { installPeer, nowMs, percentile, printTable, scriptedApp, verdict } from "./support.ts";

const STARTS = 31;
const ROUND_TRIPS = 3000;
const LISTENERS = 20;
const SEGMENTS = 300;
// Long enough for every poll to be waiting.
const IDLE_MS = 60;

const ms = (value: number) => `${value.toFixed(value < 10 ? 2 : 0)} ms`;
const callTool = (server: RawStdio, name: string, args = {}) => server.request("tools/call", { name, arguments: args });

async function manualLaunch(app: TestApp): Promise<Launch> {
  await enableMcp(app);
  return shimLaunch(app, (await app.owner.call("add_client", { name: "Bench", rateLimited: false })).token);
}

async function opened(launch: Launch): Promise<RawStdio> {
  const server = new RawStdio(launch);
  await server.initialize("2025-11-25");
  return server;
}

/** Takes turns, so that a slow moment falls on all alike. Gives each one's median. */
async function medians(rounds: number, timed: (() => Promise<number>)[]): Promise<number[]> {
  const times = timed.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, time] of timed.entries()) times[index].push(await time());
  return times.map((values) => percentile(values, 0.5));
}

async function timeStart(launch: Launch, tool?: string): Promise<number> {
  const beganMs = nowMs();
  const server = await opened(launch);
  if (tool) await timeCall(server, tool);
  const tookMs = nowMs() - beganMs;
  await server.close();
  return tookMs;
}

async function timeCall(server: RawStdio, tool: string): Promise<number> {
  const beganMs = nowMs();
  if ((await callTool(server, tool)).isError) throw new Error(`${tool} failed`);
  return nowMs() - beganMs;
}

/** From each commit until each client has parsed the row. */
async function deliveryTimes(): Promise<number[]> {
  const { app, speak, dispose } = await scriptedApp();
  const clients: RawStdio[] = [];
  for (let count = 0; count < LISTENERS; count++) clients.push(await opened(await manualLaunch(app)));
  const { sessionId, epoch } = (await callTool(clients[0], "live_transcript")).structuredContent;
  const times: number[] = [];
  for (let sinceSequence = 0; sinceSequence < SEGMENTS; sinceSequence++) {
    const arrivals = clients.map(async (client) => {
      const result = await callTool(client, "live_transcript", { sessionId, epoch, sinceSequence, waitSeconds: 20 });
      if (result.structuredContent.sinceSequence !== sinceSequence + 1) throw new Error("A row was missed");
      return nowMs();
    });
    await sleep(IDLE_MS);
    const text = "We could move the launch to the second week of March, if the supplier agrees.";
    const storedAtMs = await speak({
      startMs: sinceSequence * 5000,
      endMs: sinceSequence * 5000 + 4000,
      speaker: "Speaker 1",
      text,
    });
    times.push(...(await Promise.all(arrivals)).map((arrivedAtMs) => arrivedAtMs - storedAtMs));
  }
  await Promise.all(clients.map((client) => client.close()));
  await dispose();
  return times;
}

/** As many clients of the peer, after the same idle time, each making one plain round trip at the same moment. */
async function crowdTimes(launch: Launch): Promise<number[]> {
  const clients: RawStdio[] = [];
  for (let count = 0; count < LISTENERS; count++) clients.push(await opened(launch));
  const times: number[] = [];
  for (let round = 0; round < SEGMENTS; round++) {
    await sleep(IDLE_MS);
    const beganMs = nowMs();
    times.push(
      ...(await Promise.all(clients.map((client) => callTool(client, "read_graph").then(() => nowMs() - beganMs)))),
    );
  }
  await Promise.all(clients.map((client) => client.close()));
  return times;
}

installPeer("memory");
const keychain = keychainPrograms.every(findProgram) ? await TestKeychain.start() : undefined;
const app = await TestApp.start(keychain?.env);
const manual = await manualLaunch(app);
await app.json("connect", "cursor", "--no-rate-limit");
const peer: Launch = {
  command: process.execPath,
  args: [agentToolPath("memory", "node_modules/@modelcontextprotocol/server-memory/dist/index.js")],
  env: { MEMORY_FILE_PATH: join(app.scratch, "memory.jsonl") },
};
const answer = `process.stdin.once("data", () => require("fs").writeSync(1, '{"id":1,"result":{}}\\n'))`;
const bareNode: Launch = { command: process.execPath, args: ["-e", answer] };

const launches = [peer, manual, hostFile(app, "cursor").entry(), bareNode];
const [peerStart, manualStart, managedStart, floor] = await medians(
  STARTS,
  launches.map((launch) => () => timeStart(launch)),
);
const [peerFirst, manualFirst, managedFirst] = await medians(
  STARTS,
  launches.slice(0, 3).map((launch) => () => timeStart(launch, launch === peer ? "read_graph" : "get_status")),
);

const [ours, theirs] = [await opened(manual), await opened(peer)];
const [status, plain] = await medians(ROUND_TRIPS, [
  () => timeCall(ours, "get_status"),
  () => timeCall(theirs, "read_graph"),
]);
await Promise.all([ours.close(), theirs.close()]);
const crowd = percentile(await crowdTimes(peer), 0.95);
await app.dispose();
await keychain?.dispose();

const delivery = percentile(await deliveryTimes(), 0.95);

const startRow = (kind: string, time: number) => [
  ...[`Shim start to first answer, ${kind}`, ms(time), ms(peerStart), `${(peerStart / time).toFixed(1)} times faster`],
  `5 times faster: ${verdict(peerStart / time >= 5)}`,
];
printTable(
  ["Measure", "parrotscribe", "server-memory", "Ratio", "Target"],
  [
    startRow("manual", manualStart),
    startRow(`managed (${keychain ? "Secret Service" : "file"})`, managedStart),
    [
      "`get_status` round trip, p50, against `read_graph`",
      ms(status),
      ms(plain),
      (status / plain).toFixed(2),
      `under 2: ${verdict(status < 2 * plain)}`,
    ],
    [
      ...[`Segment stored to waiting client, p95, ${LISTENERS} clients`, ms(delivery), `${ms(plain)} a round trip`],
      ...[`${(delivery / plain).toFixed(1)} round trips`, `at most 10: ${verdict(delivery <= 10 * plain)}`],
    ],
  ],
);
console.log(
  `Node itself, with a one-line script, takes ${ms(floor)} to answer: ${(peerStart / floor).toFixed(1)} times faster.`,
);
console.log(
  `From start to the first tool result: ${ms(manualFirst)} manual, ${ms(managedFirst)} managed, ${ms(peerFirst)} server-memory.`,
);
console.log(`${LISTENERS} clients that call server-memory at the same moment wait ${ms(crowd)} at p95.`);

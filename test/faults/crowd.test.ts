import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decode } from "@toon-format/toon";
import { expect, test } from "vitest";
import { joinPcm } from "../../src/audio/pcm.ts";
import { wavOf } from "../support/audio.ts";
import { scratchApp } from "../support/fixtures.ts";
import { connectAgent, eras } from "../support/mcp.ts";
import { demoMeeting, lacking } from "../support/programs.ts";

const isFull = import.meta.env.MODE === "full";
// The meeting lasts 29 s, so `npm run faults` records for 10 minutes.
const [CLIENTS, REPEATS, SPEED] = isFull ? [50, 21, 1] : [12, 1, 3];
const POLLS_PER_CONNECTION = isFull ? 12 : 3;

function repeated(app, file) {
  const samples = new Int16Array(new Uint8Array(readFileSync(file).subarray(44)).buffer);
  const path = join(app.scratch, file.split("/").at(-1));
  writeFileSync(path, wavOf(joinPcm(Array(REPEATS).fill(samples))));
  return path;
}

/** Polls, searches and reconnects until the recording ends, and returns the confirmed rows that it was given. */
async function follow(app, sessionId, index) {
  const way = { transport: index % 2 ? "http" : "shim", era: eras[(index >> 1) % eras.length] };
  let agent = await connectAgent(app, { ...way, bulkGuarded: false });
  let cursor = {};
  const rows = [];
  for (let poll = index; ; poll++) {
    const result = await agent.call("live_transcript", { sessionId, ...cursor, waitSeconds: 5 });
    expect(result).toMatchObject({ gap: false, sessionChanged: false });
    rows.push(
      ...(result.text ? decode(result.text) : [])
        .filter((row) => row.status === "C")
        .map((row) => [row.segment, row.text]),
    );
    cursor = { epoch: result.epoch, sinceSequence: result.sinceSequence };
    if (result.state === "paused") break;
    if (poll % 2 === 0) expect((await agent.call("search_sessions", { query: "launch" })).error).toBeUndefined();
    if (poll % POLLS_PER_CONNECTION > 0) continue;
    await agent.close();
    agent = await connectAgent(app, { ...way, token: agent.token });
  }
  await agent.close();
  return rows;
}

const usageOf = (pid) => ({
  megabytes: Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024,
  descriptors: readdirSync(`/proc/${pid}/fd`).length,
});
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test("a crowd of clients misses and repeats no row, and the app does not grow", { timeout: 1_200_000 }, async ({
  skip,
}) => {
  if (process.platform !== "linux") lacking(skip, "reads memory and descriptors from /proc");
  const app = await scratchApp().serve();
  await app.owner.call("prepare_model", {});
  const files = { micFile: repeated(app, demoMeeting.micFile), systemFile: repeated(app, demoMeeting.systemFile) };
  const { sessionId } = await app.owner.call("play_files", { ...files, speed: SPEED });

  let isOver = false;
  const following = Promise.all(Array.from({ length: CLIENTS }, (_, index) => follow(app, sessionId, index)));
  following
    .catch(() => {})
    .then(() => {
      isOver = true;
    });
  const samples = [];
  for (; !isOver; await sleep(1000)) samples.push(usageOf(app.process.pid));

  const stored = (await app.owner.call("get_segments", { sessionId })).segments.map((row) => [row.segment, row.text]);
  expect(stored.length).toBeGreaterThanOrEqual(6 * REPEATS);
  for (const rows of await following) expect(rows).toEqual(stored);

  // A short run is all warm-up, so only the full one can show a trend.
  if (!isFull) return;
  const fifth = (number) => samples.slice(((number - 1) * samples.length) / 5, (number * samples.length) / 5);
  for (const measure of ["megabytes", "descriptors"]) {
    const medians = [1, 2, 3, 4, 5].map((number) => Math.round(median(fifth(number).map((sample) => sample[measure]))));
    console.log(
      `${CLIENTS} clients, ${stored.length} rows; ${measure} in each fifth of the run: ${medians.join(", ")}`,
    );
    expect(medians[4]).toBeLessThan(medians[1] * 1.1);
  }
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { assembleMeeting, seededRandom } from "../../bench/support/meeting.ts";
import { confirmed } from "../recording/support.ts";
import { type TestApp, until } from "../support/app.ts";
import { wavOf } from "../support/audio.ts";
import { scratchApp } from "../support/fixtures.ts";
import { connectAgent, enableMcp, eras, type Json, transports } from "../support/mcp.ts";
import { lacking, needData } from "../support/programs.ts";

const isFull = import.meta.env.MODE === "full";
const CLIENTS = 50;
const SECONDS = isFull ? 600 : 40;
const SPEED = isFull ? 1 : 4;

/** Follows to the end, searching and reconnecting on the way. Gives every confirmed row that it was sent. */
async function follow(app: TestApp, sessionId: string, index: number, counts: Record<string, number>) {
  const random = seededRandom(index + 1);
  const { token } = await app.owner.call("add_client", {
    name: `Client ${index}`,
    rateLimited: isFull,
    bulkGuarded: false,
  });
  const connect = () => connectAgent(app, { token, transport: transports[index % 2], era: eras[(index >> 1) % 4] });
  let agent = await connect();
  let cursor = {};
  const rows: Json[] = [];
  for (let isOver = false; !isOver; ) {
    const interval = sleep(3000 / SPEED);
    const live = await agent.call("live_transcript", { sessionId, ...cursor, waitSeconds: 5 });
    expect(live).toMatchObject({ gap: false, sessionChanged: false });
    rows.push(...confirmed(live));
    cursor = { epoch: live.epoch, sinceSequence: live.sinceSequence };
    isOver = live.state === "paused" && !live.hasMore;
    counts.polls++;

    if (random() < 0.3) {
      expect((await agent.call("search_sessions", { query: sessionId })).totalCount).toBe(1);
      expect(await agent.call("search_passages", { query: rows.at(-1)?.text ?? "nothing" })).toHaveProperty("passages");
      counts.searches += 2;
    }
    if (random() < 0.1) {
      await agent.close();
      agent = await connect();
      counts.reconnects++;
    }
    await interval;
  }
  await agent.close();
  return rows.map(({ segment, text }) => ({ segment, text }));
}

test(`${CLIENTS} clients poll, search and reconnect during a recording, and each gets every row once`, {
  timeout: (SECONDS + 300) * 1000,
}, async (context) => {
  needData(context);
  if (!existsSync("/proc/self/fd")) lacking(context.skip, "memory and descriptors are read from /proc");
  const app = await scratchApp().serve();
  await app.owner.call("prepare_model", {});
  await enableMcp(app, true);
  const micFile = join(app.scratch, "meeting.wav");
  writeFileSync(micFile, wavOf(assembleMeeting({ seed: 1, speakers: 3, seconds: SECONDS }).samples));
  const { sessionId } = await app.owner.call("play_files", { micFile, speed: SPEED });

  const proc = `/proc/${app.process?.pid}`;
  const descriptors = () => readdirSync(`${proc}/fd`).length;
  const residentMiB = () => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`${proc}/status`, "utf8"))?.[1]) / 1024;
  const descriptorsBefore = descriptors();
  const memory: number[] = [];
  const sampler = setInterval(() => memory.push(residentMiB()), 1000);
  const counts = { polls: 0, searches: 0, reconnects: 0 };
  const followers = Array.from({ length: CLIENTS }, (_, index) => follow(app, sessionId, index, counts));
  const followed = await Promise.all(followers).finally(() => clearInterval(sampler));

  const { segments } = await app.owner.call("get_segments", { sessionId });
  expect(segments.length).toBeGreaterThan(SECONDS / 20);
  for (const rows of followed) expect(rows).toEqual(segments.map(({ segment, text }) => ({ segment, text })));
  // The recogniser and the search thread, which start later, hold a few.
  await until(() => descriptors() <= descriptorsBefore + 15);
  if (!isFull) return;

  const fifth = Math.floor(memory.length / 5);
  const medians = [0, 1, 2, 3, 4].map(
    (part) => memory.slice(part * fifth, (part + 1) * fifth).sort((a, b) => a - b)[fifth >> 1],
  );
  console.log({
    ...counts,
    rows: segments.length,
    residentMiB: medians.map(Math.round),
    descriptors: [descriptorsBefore, descriptors()],
  });
  expect(medians[4]).toBeLessThan(medians[1] * 1.15);
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { wordErrorPercent } from "../../bench/support/wer.ts";
import { bytesOf, joinPcm } from "../../src/audio/pcm.ts";
import { until } from "../support/app.ts";
import { filesHolding, scratchAgent, writtenFiles } from "../support/fixtures.ts";
import { eras } from "../support/mcp.ts";
import {
  appWithSound,
  childrenOf,
  follow,
  rowsOf,
  says,
  segmentsOf,
  silence,
  speech,
  statusWhen,
  storedAudio,
  textOf,
} from "./support.ts";

const TITLE = "Quokka merger review";

test("speech played into real devices is followed, found and paged in every era, and no file gives it away", async (context) => {
  const { app, pulse } = await appWithSound(context);
  const agents = await Promise.all(eras.map((era) => scratchAgent(app, { era })));
  const starts = await Promise.all(agents.map((agent) => agent.call("start_recording", { title: TITLE })));
  const { sessionId } = starts[0];
  expect(starts.map((started) => started.sessionId)).toEqual(eras.map(() => sessionId));

  const followed = agents.map((agent) =>
    follow(agent, { sessionId }, (rows) => says("wizard")(rows) && says("belly")(rows)),
  );
  await pulse.play("desk_room", speech("wizard"));
  await pulse.play("speakers", speech("belly"));
  for (const { rows } of await Promise.all(followed)) {
    const heard = (source) => rows.flatMap((row) => (row.source === source ? row.text : [])).join(" ");
    const pairs = [
      { reference: textOf("wizard"), hypothesis: heard("M") },
      { reference: textOf("belly"), hypothesis: heard("S") },
    ];
    expect(wordErrorPercent(pairs)).toBeLessThan(20);
  }
  const secrets = ["wizard", "belly", TITLE, ...agents.map(({ token }) => token)];
  const leaks = () => secrets.flatMap((secret) => filesHolding(app, secret));
  expect(leaks()).toEqual([]);

  for (const agent of agents) {
    expect(await agent.call("stop_recording", { sessionId })).toEqual({ state: "paused", sessionId });
    const found = await agent.call("search_sessions", { query: "wizard curtain" });
    expect(found.sessions).toMatchObject([{ sessionId, title: TITLE, hasAudio: true, isActive: false }]);
    const paged = [];
    for (let page = { hasMore: true, nextSinceSegment: 1 }; page.hasMore; ) {
      page = await agent.call("read_transcript", { sessionId, limit: 1, sinceSegment: page.nextSinceSegment });
      paged.push(...rowsOf(page.transcript));
    }
    expect(paged.map(({ text }) => text)).toEqual((await segmentsOf(app, sessionId)).map(({ text }) => text));
    expect(paged.length).toBeGreaterThanOrEqual(2);
  }
  expect(await pulse.listeners()).toBe(0);

  await app.stop();
  expect(leaks()).toEqual([]);
  const spokenSound = bytesOf(speech("wizard").subarray(20_000, 20_032));
  const large = writtenFiles(app).filter(({ bytes }) => bytes.length > 4000);
  expect(large.filter(({ path }) => path.endsWith(".sealed"))).toHaveLength(2);
  for (const { path, bytes } of large) {
    expect(bytes.includes(spokenSound), path).toBe(false);
    expect(spawnSync("ffmpeg", ["-v", "error", "-xerror", "-i", path, "-vn", "-f", "null", "-"]).status, path).not.toBe(
      0,
    );
    // Bare samples or Opus packets would use some byte values far more than others.
    const counts = new Uint32Array(256);
    for (const byte of bytes) counts[byte]++;
    if (path.endsWith(".sealed")) expect(Math.max(...counts), path).toBeLessThan((1.6 * bytes.length) / 256);
  }
});

test("after kill -9 the delivered rows stay, the rest is transcribed, the cursor works and the microphone is off", async (context) => {
  const { app, pulse } = await appWithSound(context);
  await app.owner.call("prepare_model", {});
  const agent = await scratchAgent(app);
  const { sessionId } = await agent.call("start_recording", { sources: ["microphone"] });
  await pulse.play("desk_room", speech("belly"));
  const before = await follow(agent, { sessionId }, says("belly"));

  // With the recogniser frozen, this sentence exists only as sealed audio when the app dies.
  const [recogniser] = childrenOf(app, /recogniser/);
  process.kill(recogniser, "SIGSTOP");
  await pulse.play("desk_room", joinPcm([speech("wizard"), silence(1)]));
  const { elapsedSeconds } = await app.owner.call("get_status", {});
  await app.stop("SIGKILL");
  process.kill(recogniser, "SIGKILL");
  await until(async () => (await pulse.listeners()) === 0);

  await app.serve();
  await until(async () => !(await agent.call("get_status")).error);
  const after = await follow(agent, before.result, says("wizard"));
  const status = await statusWhen(app, ({ backlogSeconds }) => backlogSeconds === 0);
  expect(status).toMatchObject({ state: "paused", sources: [{ health: "off" }, { health: "off" }] });
  expect(await pulse.listeners()).toBe(0);

  const stored = await segmentsOf(app, sessionId);
  expect(stored).toMatchObject([...before.rows, ...after.rows].map(({ segment, text }) => ({ segment, text })));
  expect(stored.filter(({ text }) => text.includes("belly"))).toHaveLength(1);
  expect((await storedAudio(app, sessionId, "M")).length / 16_000).toBeGreaterThanOrEqual(elapsedSeconds - 1);
});

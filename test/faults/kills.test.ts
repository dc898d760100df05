import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { expect, test } from "vitest";
import { requireSession } from "../../src/library/sessions.ts";
import { mixDurationMs } from "../../src/store/audio/reader.ts";
import { tracksOf } from "../../src/store/audio/tracks.ts";
import { PASSPHRASE, type TestApp, until } from "../support/app.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting } from "../support/programs.ts";

// `npm run faults` kills the app 30 times in each of these seven scenarios; `npm test`, twice.
const KILLS = import.meta.env.MODE === "full" ? 30 : 2;
const LINES = 4000;
const options = { timeout: KILLS * 90_000 };

/** One moment in each equal part of the operation, as fractions of its length, and a few just after its end. */
const moments = fc
  .sample(fc.noBias(fc.nat(999)), { seed: 1, numRuns: KILLS })
  .map((offset, index) => (1.3 * (index + offset / 1000)) / KILLS);

interface Scenario<Prepared> {
  prepare?(round: number): Promise<Prepared>;
  act(prepared: Prepared): Promise<unknown>;
  /** Checks that the work is wholly done or wholly not, and says which. */
  isDone(prepared: Prepared): Promise<boolean>;
}

/** Runs the operation once to learn how long it takes, then kills the app at each moment of it. */
async function killThroughout<Prepared>(app: TestApp, { prepare, act, isDone }: Scenario<Prepared>) {
  // Each later round starts in a fresh app, which is slower.
  await app.stop();
  await app.serve();
  const first = await prepare?.(0);
  const startMs = performance.now();
  await act(first);
  const lengthMs = performance.now() - startMs;
  expect(await isDone(first)).toBe(true);

  let done = 0;
  for (const [index, moment] of moments.entries()) {
    const prepared = await prepare?.(index + 1);
    const answered = act(prepared).then(
      () => true,
      () => false,
    );
    // A busy machine makes this round slower than the first, and would leave no kill after the end.
    if (moment >= 1) await answered;
    await sleep((moment % 1) * lengthMs);
    await app.stop("SIGKILL");
    const wasAnswered = await answered;
    await app.serve();
    const result = await isDone(prepared);
    if (wasAnswered) expect(result).toBe(true);
    done += Number(result);
  }
  console.log(
    `${expect.getState().currentTestName}: ${KILLS} kills, ${done} after the work and ${KILLS - done} before`,
  );
  await expectSound(app);
}

async function expectSound(app: TestApp) {
  await app.owner.call("new_recovery_code", {});
  const { findings } = await app.owner.call("run_doctor", {});
  const stored = findings.filter((finding) => ["library", "audio", "index"].includes(finding.area));
  expect(stored.length).toBeGreaterThan(0);
  expect(stored.filter((finding) => finding.status !== "ok")).toEqual([]);
}

const linesOf = (word) => Array.from({ length: LINES }, (_, index) => ["Speaker 1", `Line ${index} is about ${word}.`]);
const wordFor = (round) => `topic${round}x`;
const find = async (app, query) => (await app.owner.call("search_sessions", { query: `"${query}"` })).sessions;
const sessionCount = async (app) => (await app.owner.call("list_sessions", {})).totalCount;

test("importing a transcript", options, async () => {
  const app = await scratchApp().serve();
  await killThroughout(app, {
    async prepare(round) {
      const path = join(app.scratch, `${round}.json`);
      const segments = linesOf(wordFor(round)).map(([, text], index) => ({
        start: index * 5,
        end: index * 5 + 3,
        text,
      }));
      writeFileSync(path, JSON.stringify({ segments }));
      return { path, word: wordFor(round), before: await sessionCount(app) };
    },
    act: ({ path }) => app.owner.call("import_files", { paths: [path] }),
    async isDone({ word, before }) {
      const found = await find(app, word);
      expect(await sessionCount(app)).toBe(before + found.length);
      for (const { sessionId } of found)
        expect((await app.owner.call("get_session", { sessionId })).segmentCount).toBe(LINES);
      return found.length === 1;
    },
  });
});

test("importing audio", options, async () => {
  const app = await scratchApp().serve();
  await app.owner.call("prepare_model", {});
  await app.owner.call("import_files", { paths: [demoMeeting.systemFile] });
  await killThroughout(app, {
    async prepare() {
      for (const { sessionId } of (await app.owner.call("list_sessions", {})).sessions)
        await app.owner.call("delete_session", { sessionId });
    },
    act: () => app.owner.call("import_files", { paths: [demoMeeting.systemFile] }),
    async isDone() {
      const { sessions } = await app.owner.call("list_sessions", {});
      for (const { sessionId, ...row } of sessions) {
        expect(row).toMatchObject({ hasAudio: true, durationSeconds: 29 });
        await until(async () => !(await app.owner.call("get_session", { sessionId })).isTranscribing);
        expect((await app.owner.call("read_transcript", { sessionId })).transcript).toMatch(
          /payment.*Tuesday.*budget/s,
        );
      }
      return sessions.length === 1;
    },
  });
});

test("deleting a session", options, async () => {
  const app = await scratchApp().serve();
  const audioOf = (id) => readdirSync(app.home.library, { recursive: true }).filter((file) => file.includes(id));
  await killThroughout(app, {
    async prepare(round) {
      const word = wordFor(round);
      const { id } = await app.withStore(async (store) => {
        const session = seedSession(store, { lines: linesOf(word) });
        await seedAudio(store, session, { F: tone(2) });
        return session;
      });
      expect([(await find(app, word)).length, audioOf(id).length]).toEqual([1, 1]);
      return { id, word };
    },
    act: ({ id }) => app.owner.call("delete_session", { sessionId: id }),
    async isDone({ id, word }) {
      const session = await app.owner.call("get_segments", { sessionId: id }).catch((error) => error);
      const isGone = session.code === "not_found";
      if (!isGone) expect(session.returnedCount).toBe(LINES);
      expect(await find(app, word)).toHaveLength(isGone ? 0 : 1);
      await until(() => audioOf(id).length === (isGone ? 0 : 1));
      return isGone;
    },
  });
});

test("writing a backup", options, async () => {
  const app = await scratchApp().serve();
  await app.withStore(async (store) => {
    for (let count = 0; count < 5; count++)
      await seedAudio(store, seedSession(store, { lines: linesOf("it") }), { F: tone(5) });
  });
  const elsewhere = await scratchApp().serve();
  const path = join(app.scratch, "library.backup");
  await killThroughout(app, {
    prepare: async () => rmSync(path, { force: true }),
    act: () => app.owner.call("back_up", { path }),
    async isDone() {
      expect(await sessionCount(app)).toBe(5);
      if (!existsSync(path)) return false;
      expect(await elsewhere.owner.call("restore_backup", { path, passphrase: PASSPHRASE, replace: true })).toEqual({
        sessionCount: 5,
      });
      return true;
    },
  });
});

test("changing the passphrase", options, async () => {
  const app = await scratchApp().serve();
  await app.withStore((store) => seedSession(store));
  await killThroughout(app, {
    prepare: async (round) => `passphrase number ${round}`,
    act: (passphrase) => app.owner.call("change_passphrase", { passphrase }),
    async isDone(passphrase) {
      const oldOneOpens = await app.withStore(() => true).catch(() => false);
      if (!oldOneOpens) app.env.PARROTSCRIBE_PASSPHRASE = passphrase;
      await app.owner.call("unlock_library", { passphrase: app.env.PARROTSCRIBE_PASSPHRASE });
      expect(await sessionCount(app)).toBe(1);
      return !oldOneOpens;
    },
  });
});

test("migrating the library", options, async () => {
  const app = await scratchApp().serve();
  const database = join(app.home.library, "library.db");
  await killThroughout(app, {
    // With an empty database, as set-up makes it, a library goes through every migration when it is next unlocked.
    async prepare() {
      await app.stop();
      for (const file of readdirSync(app.home.library))
        if (file !== "keys.json") rmSync(join(app.home.library, file), { recursive: true });
      writeFileSync(database, "");
      await app.serve({ PARROTSCRIBE_PASSPHRASE: undefined });
      const unlocked = app.owner.call("unlock_library", { passphrase: PASSPHRASE });
      unlocked.catch(() => {});
      while (statSync(database).size === 0) await sleep(1);
      return { unlocked };
    },
    act: ({ unlocked }) => unlocked,
    async isDone({ unlocked }) {
      await app.withStore((store) => seedSession(store, { lines: [["Speaker 1", "It works."]] }));
      expect(await find(app, "works")).toHaveLength(1);
      return unlocked.then(
        () => true,
        () => false,
      );
    },
  });
});

test("recording", options, async () => {
  const app = await scratchApp().serve();
  await app.owner.call("prepare_model", {});
  let mostLostMs = 0;
  for (const moment of moments) {
    const { sessionId } = await app.owner.call("play_files", demoMeeting);
    const startMs = performance.now();
    await sleep(moment * 7000);
    const { epoch, sinceSequence, text } = await app.owner.call("live_transcript", { sessionId });
    const playedMs = performance.now() - startMs;
    await app.stop("SIGKILL");
    await app.serve();

    const delivered = (text ? decode(text) : []).filter((row) => row.status === "C").map((row) => row.text);
    const { segments } = await app.owner.call("get_segments", { sessionId });
    expect(segments.slice(0, delivered.length).map((row) => row.text)).toEqual(delivered);
    await until(async () => !(await app.owner.call("get_session", { sessionId })).isTranscribing);
    expect(await app.owner.call("live_transcript", { sessionId, epoch, sinceSequence })).toMatchObject({
      gap: false,
      state: "paused",
    });

    const keptMs = await app.withStore((store) =>
      mixDurationMs(tracksOf(store, requireSession(store, "owner", sessionId))),
    );
    mostLostMs = Math.max(mostLostMs, playedMs - keptMs);
  }
  console.log(`recording: ${KILLS} kills, at most ${Math.round(mostLostMs)} ms of audio lost`);
  expect(mostLostMs).toBeLessThanOrEqual(1000);
  await expectSound(app);
});

import { expect, test, vi } from "vitest";
import { Scheduler, urgency } from "./scheduler.ts";

/** An engine whose calls end when the test says so. */
function setUp(lanes) {
  const calls = [];
  const recognise = (clips, signal) =>
    new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      calls.push({ names: clips.map((clip) => clip.name), signal, reject, finish: () => resolve(clips) });
    });
  const scheduler = new Scheduler({ lanes, batchSize: 3, recognise });
  const announced = [];
  const add = (name, kind, startMs = 0, signal = new AbortController().signal) =>
    scheduler.recognise(
      { urgency: urgency[kind], startMs, signal, announce: async () => announced.push(name) },
      { name, samples: [] },
    );
  const call = (index) => vi.waitUntil(() => calls[index], { interval: 1, timeout: 10_000 });
  return { scheduler, calls, announced, add, call };
}

test("a backlog is batched by time, whichever source queued first", async () => {
  const { add, call } = setUp(1);
  for (const [name, startMs] of Object.entries({ M1: 0, M2: 20, M3: 40, S1: 10, S2: 30 })) add(name, "live", startMs);
  expect((await call(0)).names).toEqual(["M1", "S1", "M2"]);
});

test("live speech interrupts a file, which is then done again", async () => {
  const { add, call } = setUp(1);
  const file = add("file", "file");
  await call(0);
  add("live", "live", 99);
  expect((await call(1)).names).toEqual(["live"]);
  (await call(1)).finish();
  (await call(2)).finish();
  expect(await file).toMatchObject({ name: "file" });
});

test("live speech ends a draft for good", async () => {
  const { add, call } = setUp(1);
  const draft = add("draft", "draft");
  await call(0);
  add("live", "live");
  await expect(draft).rejects.toThrow();
});

test("during a recording, files leave a lane free", async () => {
  const { scheduler, calls, add, call } = setUp(2);
  scheduler.isLive = true;
  for (const name of ["a", "b", "c"]) add(name, "file");
  await call(0);
  add("live", "live");
  expect((await call(1)).names).toEqual(["live"]);
  expect(calls[0].signal.aborted).toBe(false);
});

test("a clip that keeps failing does not take its batch with it", async () => {
  const { add, call } = setUp(1);
  const outcomes = Promise.allSettled([add("good", "file", 0), add("bad", "file", 1)]);
  for (let index = 0; index < 4; index++) {
    const { names, reject, finish } = await call(index);
    if (names.includes("bad")) reject(new Error("bad"));
    else finish();
  }
  expect((await outcomes).map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
});

test("after a crash, clips run alone and are announced first", async () => {
  const { scheduler, calls, announced, add, call } = setUp(2);
  scheduler.waryClips = 1;
  for (const name of ["a", "b", "c"]) add(name, "live");
  await call(0);
  expect([announced, calls.map(({ names }) => names)]).toEqual([["a"], [["a"]]]);
  calls[0].finish();
  await call(2);
  expect(announced).toEqual(["a"]);
});

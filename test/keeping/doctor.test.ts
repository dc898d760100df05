import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { indexPath } from "../../src/library/search/index-file.ts";
import { PAGE_BYTES, SealedPage } from "../../src/store/pages/page-cipher.ts";
import { databaseKey, databasePath } from "../../src/store/store.ts";
import type { TestApp } from "../support/app.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { contentsOf, destroyPage, flipBit, importWord, masterKeyOf } from "./helpers.ts";

/** A stopped app with three sessions, and the number of a page that holds only the second one's text. */
async function stoppedLibrary() {
  const app = await scratchApp().serve();
  const ids = [
    await importWord(app, "alpha", 200),
    await importWord(app, "zanzibar", 200),
    await importWord(app, "omega", 200),
  ];
  const before = await contentsOf(app);
  await app.stop();
  const path = databasePath(app.home.library);
  const [bytes, key] = [readFileSync(path), databaseKey(await masterKeyOf(app))];
  const textOf = (number: number) =>
    new SealedPage(bytes.subarray((number - 1) * PAGE_BYTES, number * PAGE_BYTES), number, key).open();
  const { leaves, roots } = await app.withStore((store) => ({
    leaves: store.sql<number>("SELECT pageno FROM dbstat WHERE name = 'segments' AND pagetype = 'leaf'").pluck().all(),
    roots: Object.fromEntries(store.sql<[string, number]>("SELECT name, rootpage FROM sqlite_schema").raw().all()),
  }));
  const page = leaves.filter((number) => textOf(number).includes("zanzibar"))[3];
  return { app, ids, before, path, page, roots };
}

async function doctor(app: TestApp, ...options: string[]) {
  const { stdout, status } = await app.cli(["doctor", "--json", ...options]);
  const { findings } = JSON.parse(stdout) as { findings: Record<string, string>[] };
  const about = (area: string) =>
    findings
      .filter((finding) => finding.area === area)
      .map(({ status, message }) => `${status}: ${message}`)
      .join("\n");
  return { status, about };
}

test("L4 a damaged session counts as unavailable while the others work, until doctor mends it", async () => {
  const { app, ids, before, path, page } = await stoppedLibrary();
  flipBit(path, page * PAGE_BYTES - 2000);
  await app.serve();
  const agent = await scratchAgent(app);
  expect(await agent.call("read_transcript", { sessionId: ids[1] })).toMatchObject({
    error: { code: "library_unavailable", message: expect.stringContaining("doctor") },
  });
  expect(await agent.call("list_sessions", {})).toMatchObject({
    totalCount: 2,
    unavailableSessionCount: 1,
    sessions: [{}, {}],
  });
  expect(await agent.call("search_sessions", { query: "said" })).toMatchObject({
    totalCount: 2,
    unavailableSessionCount: 1,
  });
  expect(await agent.call("read_transcript", { sessionId: ids[2] })).toMatchObject({ returnedCount: 200 });
  expect((await app.json("backup")).warning).toMatch(/damaged/);

  const { status, about } = await doctor(app);
  expect([status, about("library")]).toEqual([
    0,
    expect.stringMatching(/repaired: Flipped bits put right, with nothing lost: 1/),
  ]);
  expect(await contentsOf(app)).toEqual(before);
  expect(await agent.call("search_sessions", { query: "said" })).toMatchObject({
    totalCount: 3,
    unavailableSessionCount: 0,
  });
});

test("flipped bits in pages that all sessions share lose nothing, even when the library does not open", async () => {
  const { app, before, path, roots } = await stoppedLibrary();
  for (const page of [1, roots.sessions, roots.segments]) flipBit(path, (page - 1) * PAGE_BYTES + 300);
  await app.serve();
  expect(await app.cli(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("doctor") });
  expect((await doctor(app)).about("library")).toMatch(/nothing lost: 3/);
  expect(await contentsOf(app)).toEqual(before);
});

test("L4 doctor marks a session with a destroyed page, and salvage keeps the rest of it and says what was lost", async () => {
  const { app, ids, before, path, page } = await stoppedLibrary();
  destroyPage(path, page);
  await app.serve();
  const check = await doctor(app);
  expect([check.status, check.about("library")]).toEqual([1, expect.stringMatching(/cannot be read: 1.*--repair/)]);
  expect(await app.json("list")).toMatchObject({ totalCount: 2, unavailableSessionCount: 1 });

  const repair = await doctor(app, "--repair");
  const after = await contentsOf(app);
  const [was, is] = [before, after].map(
    (sessions) => sessions.find(({ sessionId }) => sessionId === ids[1])?.segments ?? [],
  );
  expect(was).toEqual(expect.arrayContaining(is));
  expect(is.length).toBeGreaterThan(170);
  expect([repair.status, repair.about("library")]).toEqual([
    0,
    expect.stringContaining(`${200 - is.length} of "Meeting on zanzibar"`),
  ]);
  expect(after.filter(({ sessionId }) => sessionId !== ids[1])).toEqual(
    before.filter(({ sessionId }) => sessionId !== ids[1]),
  );
  expect((await app.json("search", "zanzibar")).totalCount).toBe(1);
});

test("it covers every area, names damaged audio, and makes a damaged index again", async () => {
  const app = await scratchApp().serve();
  await app.withStore((store) =>
    seedAudio(store, seedSession(store, { title: "Board", lines: [["Ana", "zanzibar"]] }), { M: tone(3) }),
  );
  await app.json("search", "zanzibar");
  const sound = await doctor(app);
  expect(sound.status).toBe(0);
  expect(
    ["library", "audio", "index", "devices", "models", "connections"].filter((area) => !sound.about(area)),
  ).toEqual([]);

  await app.stop();
  const audio = join(app.home.library, "audio");
  flipBit(join(audio, readdirSync(audio)[0]), 5000);
  flipBit(indexPath(app.home.library), readFileSync(indexPath(app.home.library)).length - 500);
  await app.serve();
  const { status, about } = await doctor(app);
  expect([status, about("audio")]).toEqual([1, expect.stringContaining('0.5 s of "Board"')]);
  expect((await doctor(app, "--rebuild-index", "--skip-audio")).about("index")).toMatch(/made again/);
  expect((await app.json("search", "zanzibar")).totalCount).toBe(1);
});

test("it notices an AI app whose entry is gone", async () => {
  const app = await scratchApp().serve();
  mkdirSync(join(app.scratch, "user", ".cursor"));
  const { configFile } = await app.owner.call("connect_host", { host: "cursor" });
  expect((await doctor(app)).about("connections")).toContain("ok: Cursor is connected");
  writeFileSync(configFile, "{}");
  expect((await doctor(app)).about("connections")).toMatch(/warning: Cursor cannot connect.*connect cursor/);
});

import { expect, test } from "vitest";
import { type TestApp, until } from "../support/app.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { put, transcriptWith } from "./helpers.ts";

const DAY_MS = 86_400_000;

async function libraryOfAges(...ages: number[]): Promise<TestApp> {
  const app = await scratchApp().serve();
  await app.withStore(async (store) => {
    for (const days of ages) {
      const session = seedSession(store, {
        title: `${days}`,
        startedAtMs: Date.now() - days * DAY_MS,
        lines: [["Ana", "Hi"]],
      });
      await seedAudio(store, session, { F: tone(0.5) });
    }
  });
  return app;
}

const kept = async (app: TestApp) =>
  (await app.owner.call("list_sessions", {})).sessions.map(({ title, hasAudio }) =>
    hasAudio ? `${title} with audio` : title,
  );

async function restartDaysAhead(app: TestApp, days: number): Promise<void> {
  await app.stop();
  const shift = `const now = Date.now; Date.now = () => now() + ${days * DAY_MS};`;
  await app.serve({ NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(shift)}` });
}

test("everything is kept by default, and tightening shows what would go and asks", async () => {
  const app = await libraryOfAges(1, 40, 400);
  expect(await app.json("retention")).toEqual({ audioRetentionDays: 0, transcriptRetentionDays: 0 });
  const periods = ["retention", "--audio", "30", "--transcripts", "365"];
  expect(await app.json(...periods, "--preview")).toMatchObject({
    deleted: 1,
    losingAudio: 1,
    examples: [{ title: "400" }, { title: "40" }],
  });
  expect(await app.cli(periods)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/400[\s\S]*1 session, and the audio of 1 more.*--yes/),
  });
  expect(await kept(app)).toHaveLength(3);
  expect((await app.json("retention")).audioRetentionDays).toBe(0);

  await app.json(...periods, "--yes");
  expect(await kept(app)).toEqual(["1 with audio", "40"]);
  expect(await app.json("retention", "--audio", "forever")).toMatchObject({
    audioRetentionDays: 0,
    transcriptRetentionDays: 365,
  });
});

test("sessions expire as time passes, and an old meeting gets its whole period from its import", async () => {
  const app = await libraryOfAges(0);
  await app.json("retention", "--audio", "3", "--transcripts", "10");
  await app.json("import", put(app, "2019-01-01.txt", transcriptWith("old")));
  await restartDaysAhead(app, 5);
  await until(async () => (await kept(app))[0] === "0");
  expect(await kept(app)).toEqual(["0", "Meeting on old"]);
  await restartDaysAhead(app, 11);
  await until(async () => (await kept(app)).length === 0);
});

test("a clock that jumps years ahead deletes nothing until the owner confirms", async () => {
  const app = await libraryOfAges(1);
  await app.json("retention", "--transcripts", "30");
  await restartDaysAhead(app, 3000);
  expect((await app.json("retention")).pausedBecause).toMatch(/clock may be wrong/);
  expect(await kept(app)).toEqual(["1 with audio"]);
  expect((await app.cli(["retention", "--confirm"])).status).toBe(1);
  expect(await app.json("retention", "--confirm", "--yes")).toMatchObject({ deleted: 1 });
});

import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tracksOf } from "../../src/store/audio/tracks.ts";
import { until } from "../support/app.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting, lacking } from "../support/programs.ts";
import { contentsOf, everythingDecrypted, holdsWord, importWord, masterKeyOf } from "./helpers.ts";

const wordFor = (index: number) => `zq${String.fromCharCode(97 + (index % 26), 97 + Math.floor(index / 26))}xv`;

async function appWithAudio() {
  const app = await scratchApp().serve();
  await app.stop();
  const [sessionId, audioKey] = await app.withStore(async (store) => {
    const session = seedSession(store, { lines: [["Ana", "the zanzibar plan"]] });
    await seedAudio(store, session, { M: tone(1), S: tone(1) });
    return [session.id, Buffer.from(tracksOf(store, session)[0].key)] as const;
  });
  await app.serve();
  return {
    app,
    sessionId,
    audioKey,
    masterKey: await masterKeyOf(app),
    audioFiles: () => readdirSync(join(app.home.library, "audio")),
  };
}

test("after a deletion, someone with the key finds no word, title, name, tag or comment of the session", async () => {
  const app = await scratchApp().serve();
  const masterKey = await masterKeyOf(app);
  const ids: string[] = [];
  for (let index = 0; index < 40; index++) {
    const sessionId = await importWord(app, wordFor(index), 5 + ((index * 37) % 90));
    await app.owner.call("update_session", { sessionId, tags: [wordFor(index)] });
    await app.owner.call("add_comment", { sessionId, text: `About ${wordFor(index)}` });
    ids.push(sessionId);
  }
  expect((await app.owner.call("search_sessions", { query: wordFor(0) })).totalCount).toBe(1);
  const before = await contentsOf(app);

  const doomed = Array.from({ length: 30 }, (_, step) => (step * 17) % 40);
  for (const index of doomed) {
    expect(holdsWord(everythingDecrypted(app, masterKey), wordFor(index))).toBe(true);
    await app.owner.call("delete_session", { sessionId: ids[index] });
    expect(holdsWord(everythingDecrypted(app, masterKey), wordFor(index))).toBe(false);
  }
  expect(await contentsOf(app)).toEqual(before.filter(({ sessionId }) => !doomed.includes(ids.indexOf(sessionId))));
  expect((await app.owner.call("run_doctor", {})).findings[0].status).toBe("ok");
});

test("delete_session destroys the audio's key and files too", async () => {
  const { app, sessionId, audioKey, masterKey, audioFiles } = await appWithAudio();
  const agent = await scratchAgent(app, { level: "trusted" });
  expect(everythingDecrypted(app, masterKey).includes(audioKey)).toBe(true);
  expect(await agent.call("delete_session", { sessionId })).toEqual({ sessionId, deleted: true });
  expect(everythingDecrypted(app, masterKey).includes(audioKey)).toBe(false);
  expect(audioFiles()).toEqual([]);
  expect(await agent.call("delete_session", { sessionId })).toMatchObject({ error: { code: "not_found" } });
});

test("delete_audio destroys the key and the files, and keeps the transcript", async () => {
  const { app, sessionId, audioKey, masterKey, audioFiles } = await appWithAudio();
  const agent = await scratchAgent(app, { level: "trusted" });
  expect(await agent.call("delete_audio", { sessionId })).toEqual({ sessionId, hasAudio: false });
  expect(everythingDecrypted(app, masterKey).includes(audioKey)).toBe(false);
  expect(audioFiles()).toEqual([]);
  expect(await contentsOf(app)).toMatchObject([{ hasAudio: false, segments: [{ text: "the zanzibar plan" }] }]);
});

test("the command asks first", async () => {
  const { app, sessionId } = await appWithAudio();
  expect(await app.cli(["delete", sessionId])).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  expect(await app.json("delete", sessionId, "--audio", "--yes")).toEqual({ sessionId, hasAudio: false });
  expect(await app.json("delete", sessionId, "--yes")).toEqual({ sessionId, deleted: true });
});

test("a deletion amid a backup and searches leaves nothing, in the library or in that backup", async () => {
  const app = await scratchApp().serve();
  const masterKey = await masterKeyOf(app);
  await importWord(app, "kept", 20_000);
  const sessionId = await importWord(app, "zanzibar");
  let isOver = false;
  const searching = (async () => {
    while (!isOver) await app.owner.call("search_passages", { query: "zanzibar kept" });
  })();
  const path = join(app.scratch, "during.backup");
  let deletion: Promise<unknown> | undefined;
  const onProgress = () => {
    deletion ??= app.owner.call("delete_session", { sessionId });
  };
  const { sessionCount } = await app.owner.call("back_up", { path, overwrite: true }, { onProgress });
  await deletion;
  expect(holdsWord(everythingDecrypted(app, masterKey), "zanzibar")).toBe(false);
  isOver = true;
  await searching;

  // On a busy machine the backup may have ended before the deletion began.
  await app.owner.call("restore_backup", { path, replace: true });
  expect(holdsWord(everythingDecrypted(app, masterKey), "zanzibar")).toBe(sessionCount === 2);
});

test("after kill -9 midway, the next start wipes what is left", async () => {
  const app = await scratchApp().serve();
  const masterKey = await masterKeyOf(app);
  const sessionId = await importWord(app, "zanzibar", 20_000);
  await app.owner.call("search_sessions", { query: "zanzibar" });
  const deletion = app.owner.call("delete_session", { sessionId }).catch(() => {});
  await until(async () => (await app.owner.call("list_sessions", {})).totalCount === 0);
  await app.stop("SIGKILL");
  await deletion;
  await app.serve();
  expect(await contentsOf(app)).toEqual([]);
  await until(() => !holdsWord(everythingDecrypted(app, masterKey), "zanzibar"));
});

test("a recording can be deleted from a disk that is quite full", async ({ skip }) => {
  if (spawnSync("unshare", ["-rm", "true"]).status !== 0) lacking(skip, "needs unshare, with user namespaces");
  const source = await scratchApp().serve();
  await source.withStore((store) => seedAudio(store, seedSession(store, { lines: [["Ana", "Hi"]] }), { M: tone(150) }));
  const { path } = await source.owner.call("back_up", { path: source.scratch });
  const app = scratchApp();
  mkdirSync(app.home.library, { recursive: true });
  app.serveUnder = [
    "unshare",
    "-rm",
    "sh",
    "-c",
    'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"',
    app.home.library,
  ];
  await app.serve();
  await app.json("restore", path);
  const [{ sessionId }] = (await app.json("search", "Hi")).sessions;
  await app.json("backup");
  const filler = join(`/proc/${app.process?.pid}/root`, app.home.library, "filler");
  expect(() => appendFileSync(filler, Buffer.alloc(5e6))).toThrow(/ENOSPC/);
  expect(await app.json("delete", sessionId, "--yes")).toEqual({ sessionId, deleted: true });
});

test("a live session is refused, and one that is still being transcribed goes cleanly", async () => {
  const app = await scratchApp().serve();
  const { sessionId } = await app.owner.call("play_files", { micFile: demoMeeting.micFile, speed: 1 });
  for (const name of ["delete_session", "delete_audio"] as const) {
    await expect(app.owner.call(name, { sessionId })).rejects.toThrow(/Stop the recording/);
  }
  const stopping = app.owner.call("stop_recording", {}).catch(() => {});
  await until(() => app.owner.call("delete_session", { sessionId }).catch(() => undefined));
  await stopping;
  await until(async () => (await app.owner.call("get_status", {})).state === "paused");
  expect(await contentsOf(app)).toEqual([]);
  expect(readdirSync(join(app.home.library, "audio"))).toEqual([]);
});

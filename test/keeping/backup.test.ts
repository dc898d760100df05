import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { databasePath } from "../../src/store/store.ts";
import { PASSPHRASE, type TestApp, until } from "../support/app.ts";
import { seedAudio, tone } from "../support/audio.ts";
import { scratchApp, sharedApp } from "../support/fixtures.ts";
import { keychainPrograms, TestKeychain } from "../support/keychain.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting, needPrograms } from "../support/programs.ts";
import { contentsOf, destroyPage, importWord, put } from "./helpers.ts";

const source = sharedApp();
const backup = join(source.scratch, "all.backup");
const NO_PASSPHRASE = { PARROTSCRIBE_PASSPHRASE: undefined };
let recoveryCode: string;
let original: Awaited<ReturnType<typeof everythingIn>>;

async function everythingIn(app: TestApp) {
  const { files } = await app.owner.call("save_export", {
    format: "wav",
    path: join(app.scratch, "wav"),
    overwrite: true,
  });
  return {
    sessions: await contentsOf(app),
    audio: files.map((file) => readFileSync(file).toString("base64")),
    speakers: await app.owner.call("list_speakers", {}),
    vocabulary: await app.owner.call("get_vocabulary", {}),
  };
}

beforeAll(async () => {
  const sessionId = await importWord(source, "zanzibar", 5000);
  await source.owner.call("add_comment", { sessionId, text: "A recap", segment: 3 });
  await source.owner.call("set_vocabulary", { terms: ["Kubernetes"] });
  await source.withStore(async (store) => {
    const session = seedSession(store, { kind: "recording", private: 1, tags: ["board"], lines: [["Cy", "Hello"]] });
    await seedAudio(store, session, { M: tone(2), S: tone(2, 900) });
    store.sql("INSERT INTO people (name, folded_name) VALUES ('Cy', 'cy')").run();
    store
      .sql(
        "INSERT INTO voiceprints (person_key, model_hash, speech_ms, talk_ms, direction) VALUES (1, 'h', 9000, 9000, zeroblob(8))",
      )
      .run();
  });
  ({ recoveryCode } = await source.owner.call("new_recovery_code", {}));
  expect(await source.json("backup", backup)).toMatchObject({ path: backup, sessionCount: 2 });
  original = await everythingIn(source);
  expect(original.audio).toHaveLength(1);
});

test("a backup shows no words, and overwrites nothing unasked", async () => {
  const bytes = readFileSync(backup);
  expect(["zanzibar", "Kubernetes", "library.db"].filter((word) => bytes.includes(word))).toEqual([]);
  expect(await source.cli(["backup", backup])).toMatchObject({ status: 1, stderr: expect.stringContaining("exists") });
});

test("restored into an empty home with the passphrase, it is equal in sessions, audio, speakers and comments", async () => {
  const app = scratchApp();
  expect(await app.json("restore", backup)).toEqual({ sessionCount: 2 });
  expect(await everythingIn(app)).toEqual(original);
  expect((await app.json("search", "zanzibar")).totalCount).toBe(1);
});

test("the recovery code opens it, and a new passphrase then guards the library", async () => {
  const app = await scratchApp(NO_PASSPHRASE).serve();
  const restore = (input: string) => app.cli(["restore", backup, "--recovery-code"], { input });
  expect(await restore("AAAA\nanother passphrase\n")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("recovery code does not open"),
  });
  expect((await app.cli(["restore", backup], { input: "a wrong one\n" })).stderr).toMatch(/opens with the passphrase/);
  expect((await app.owner.call("get_app", {})).library).toBe("setup_required");

  expect((await restore(`${recoveryCode.toLowerCase()}\nanother passphrase\n`)).status).toBe(0);
  await app.stop();
  await app.serve({ PARROTSCRIBE_PASSPHRASE: "another passphrase" });
  expect(await everythingIn(app)).toEqual(original);
});

test("a library is replaced only when asked, and never by a backup that was changed or cut", async () => {
  const app = await scratchApp().serve();
  await importWord(app, "mine");
  const mine = await contentsOf(app);
  expect(await app.cli(["restore", backup])).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") });
  await expect(app.owner.call("restore_backup", { path: backup, passphrase: PASSPHRASE })).rejects.toMatchObject({
    code: "not_permitted",
  });

  const bytes = readFileSync(backup);
  const flipped = Buffer.from(bytes);
  flipped[bytes.length - 100] ^= 1;
  const redated = Buffer.from(bytes.toString("latin1").replace(/"createdAtMs":1/, '"createdAtMs":2'), "latin1");
  const newer = Buffer.from(bytes.toString("latin1").replace('"version":1', '"version":2'), "latin1");
  for (const [content, cause] of [
    [flipped, /damaged or incomplete/],
    [redated, /damaged or incomplete/],
    [bytes.subarray(0, -33), /damaged or incomplete/],
    [newer, /newer parrotscribe/],
    ["hello", /not a parrotscribe backup/],
  ] as const) {
    await expect(
      app.owner.call("restore_backup", { path: put(app, "bad", content), passphrase: PASSPHRASE, replace: true }),
    ).rejects.toThrow(cause);
  }
  expect(await contentsOf(app)).toEqual(mine);
  expect(readdirSync(app.home.library).filter((name) => name.startsWith("restore"))).toEqual([]);

  await app.json("restore", backup, "--yes");
  expect(await everythingIn(app)).toEqual(original);
  expect((await app.json("search", "mine")).totalCount).toBe(0);
});

test("it restores over a library that is locked and damaged", async () => {
  const app = await scratchApp({ PARROTSCRIBE_PASSPHRASE: "a forgotten one" }).serve();
  await app.stop();
  destroyPage(databasePath(app.home.library), 1);
  writeFileSync(join(app.home.library, "keys.json"), "{");
  await app.serve(NO_PASSPHRASE);
  expect((await app.cli(["restore", backup, "--yes"], { env: { PARROTSCRIBE_PASSPHRASE: PASSPHRASE } })).status).toBe(
    0,
  );
  expect(await everythingIn(app)).toEqual(original);
});

test("kill -9 during a restore leaves the old library or the new one", async () => {
  const app = await scratchApp().serve();
  await importWord(app, "mine");
  const mine = await everythingIn(app);
  for (const delayMs of [0, 120]) {
    let killing: Promise<void> | undefined;
    const onProgress = () => {
      killing ??= sleep(delayMs).then(() => app.stop("SIGKILL"));
    };
    await app.owner
      .call("restore_backup", { path: backup, passphrase: PASSPHRASE, replace: true }, { onProgress })
      .catch(() => {});
    await killing;
    await app.serve();
    expect([mine, original]).toContainEqual(await everythingIn(app));
    expect(existsSync(join(app.home.library, "restore-unverified"))).toBe(false);
  }
});

test("a backup made during a recording holds it so far, and the recording goes on", async () => {
  const [app, other] = await Promise.all([scratchApp().serve(), scratchApp().serve()]);
  const { sessionId } = await app.owner.call("play_files", { micFile: demoMeeting.micFile, speed: 1 });
  const heard = await until(async () => (await app.owner.call("get_segments", { sessionId })).segments[0]);
  const { path } = await app.owner.call("back_up", { path: app.scratch });
  await expect(app.owner.call("restore_backup", { path, replace: true })).rejects.toThrow(/Stop the recording/);
  await app.owner.call("stop_recording", { sessionId });

  await other.owner.call("restore_backup", { path, passphrase: PASSPHRASE });
  await until(async () => {
    const { isActive, isTranscribing } = await other.owner.call("get_session", { sessionId });
    return !isActive && !isTranscribing;
  });
  const [restored] = await contentsOf(other);
  expect(restored.segments[0]).toMatchObject({ text: heard.text, startMs: heard.startMs });
  expect(restored.durationSeconds * 1000).toBeGreaterThan(heard.endMs - 1500);
  expect(restored.hasAudio).toBe(true);
});

test("a keychain opens its own backups, and the restored library gets an entry of its own", async (context) => {
  needPrograms(context, ...keychainPrograms);
  const keychain = await TestKeychain.start();
  onTestFinished(() => keychain.dispose());
  const env = { ...keychain.env, ...NO_PASSPHRASE };
  const [first, second, elsewhere] = await Promise.all(
    [env, env, NO_PASSPHRASE].map((given) => scratchApp(given).serve()),
  );
  await first.owner.call("set_up_library", {});
  await importWord(first, "mine");
  const { path } = await first.json("backup");
  expect((await elsewhere.owner.call("inspect_backup", { path })).opensWith).toBe("recovery_code");

  expect(await second.json("restore", path)).toEqual({ sessionCount: 1 });
  await second.owner.call("change_passphrase", { passphrase: PASSPHRASE });
  await first.stop();
  await first.serve();
  await until(async () => (await first.owner.call("get_app", {})).library !== "initializing");
  expect(await contentsOf(first)).toHaveLength(1);
});

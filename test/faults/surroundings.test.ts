import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/app.ts";
import { filesHolding, scratchAgent, scratchApp } from "../support/fixtures.ts";
import { keychainPrograms, TestKeychain } from "../support/keychain.ts";
import { seedSession } from "../support/library.ts";
import { demoMeeting, lacking, needPrograms } from "../support/programs.ts";

/** Runs `mount` where only the app sees its effect. */
function withMount({ skip }, mount: string, folder: string): string[] {
  if (spawnSync("unshare", ["-rm", "true"]).status !== 0) lacking(skip, "needs unshare, with user namespaces");
  return ["unshare", "-rm", "sh", "-c", `${mount} && exec "$@"`, folder];
}

const titles = async (app) => (await app.owner.call("list_sessions", {})).sessions.map((row) => row.title);

test("on a full disk changes fail with the cause, reading goes on, and nothing is lost", async (context) => {
  const app = scratchApp();
  mkdirSync(app.home.library, { recursive: true });
  app.serveUnder = withMount(context, 'mount -t tmpfs -o size=4m tmpfs "$0"', app.home.library);
  await app.serve();
  const transcript = (name) => {
    const path = join(app.scratch, `${name}.txt`);
    writeFileSync(
      path,
      Array.from({ length: 2000 }, (_, index) => `Host: Here is point ${index} of the ${name} meeting.\n`).join(""),
    );
    return path;
  };
  const [{ sessionId }] = (await app.json("import", transcript("first"))).sessions;
  const agent = await scratchAgent(app);
  const stored = await agent.call("read_transcript", { sessionId });

  const filler = join(`/proc/${app.process.pid}/root`, app.home.library, "filler");
  expect(() => appendFileSync(filler, Buffer.alloc(5e6))).toThrow(/ENOSPC/);
  let comments = 0;
  const refusal = await until(async () => {
    const { error } = await agent.call("add_comment", { sessionId, text: "word ".repeat(3000) });
    if (!error) comments++;
    return error;
  });
  expect(refusal).toMatchObject({ code: "library_unavailable", message: expect.stringMatching(/disk is full/) });
  for (const command of [
    ["import", transcript("second")],
    ["passphrase"],
    ["record", "start", "--mic-file", demoMeeting.micFile],
  ]) {
    const result = await app.cli(command, { input: "another passphrase\n" });
    expect({ command, ...result }).toMatchObject({ command, status: 1, stderr: expect.stringMatching(/disk is full/) });
  }
  expect(await agent.call("read_transcript", { sessionId })).toEqual(stored);

  rmSync(filler);
  expect(await titles(app)).toEqual(["first"]);
  expect((await agent.call("get_session", { sessionId })).commentCount).toBe(comments);
  await app.json("import", transcript("second"));
  expect((await agent.call("search_sessions", { query: "point" })).totalCount).toBe(2);
});

test.for(["root", "library"])(
  "a read-only home (%s) is named as the cause, and is whole afterwards",
  async (part, context) => {
    const app = await scratchApp().serve();
    await app.withStore((store) => seedSession(store, { title: "Kept" }));
    await app.stop();
    app.serveUnder = withMount(context, 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"', app.home[part]);
    const message = await app.serve().then(async () => (await app.cli(["list"])).stderr, String);
    expect(message).toMatch(/read-only.*Make it writable/);

    await app.stop();
    app.serveUnder = [];
    expect(await titles(await app.serve())).toEqual(["Kept"]);
  },
);

test("the keychain opens the library by itself; a locked or emptied one names the remedy", async (context) => {
  needPrograms(context, ...keychainPrograms);
  const [keys, otherKeys] = await Promise.all([TestKeychain.start(), TestKeychain.start()]);
  context.onTestFinished(async () => void (await Promise.all([keys.dispose(), otherKeys.dispose()])));
  const app = await scratchApp({ PARROTSCRIBE_PASSPHRASE: undefined }).serve(keys.env);
  const recoveryCode = (await app.cli(["setup"])).stdout.trim();
  await app.json("vocabulary", "add", "Zanzibar");
  expect(filesHolding(app, "Zanzibar")).toEqual([]);
  const restart = async ({ env }) => {
    await app.stop();
    await app.serve(env);
    return app.cli(["vocabulary"]);
  };
  expect((await restart(keys)).stdout).toBe("Zanzibar\n");

  await keys.lock();
  expect(await restart(keys)).toMatchObject({ status: 1, stderr: expect.stringMatching(/keychain is locked.*unlock/) });
  expect((await restart(await keys.logIn())).stdout).toBe("Zanzibar\n");

  expect((await restart(otherKeys)).stderr).toMatch(/does not hold this library's key.*recover/);
  expect((await app.cli(["recover"], { input: recoveryCode })).status).toBe(0);
  expect((await restart(otherKeys)).stdout).toBe("Zanzibar\n");
});

test("a clock that jumps a year each way disturbs neither a recording nor a client's limits", async () => {
  const jumps = `
    const [now, shifts] = [Date.now, [366, -366]];
    let shiftMs = 0;
    Date.now = () => now() + shiftMs;
    process.on("SIGUSR2", () => { shiftMs = shifts.shift() * 86_400_000; });`;
  const app = await scratchApp().serve({ NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(jumps)}` });
  await app.owner.call("prepare_model", {});
  const agent = await scratchAgent(app, { rateLimited: true });
  const { sessionId } = await app.owner.call("play_files", { ...demoMeeting, speed: 5 });
  const status = () => app.owner.call("get_status", {});
  const yearNow = new Date().getFullYear();
  for (const [seconds, direction] of [
    [3, 1],
    [10, -1],
  ]) {
    await until(async () => (await status()).elapsedSeconds >= seconds);
    app.process.kill("SIGUSR2");
    await until(async () => Math.sign(Number.parseInt((await status()).localTime, 10) - yearNow) === direction);
    if (direction === 1) await until(async () => (await agent.call("get_status")).error);
  }
  await until(async () => (await status()).state === "paused");

  expect((await app.owner.call("get_session", { sessionId })).durationSeconds).toBe(29);
  expect((await agent.call("read_transcript", { sessionId })).transcript).toMatch(/morning.*payment.*Tuesday.*budget/s);
  expect((await agent.call("get_status")).error?.retryAfterSeconds ?? 0).toBeLessThanOrEqual(60);
  if (import.meta.env.MODE === "full") await until(async () => (await agent.call("get_status")).state, 70_000);
});

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PASSPHRASE } from "../support/app.ts";
import { filesHolding, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";

const noPassphrase = { PARROTSCRIBE_PASSPHRASE: undefined };

async function stoppedAppWithSession() {
  const app = await scratchApp().serve();
  await app.withStore((store) => seedSession(store, { title: "Merger talks" }));
  const { recoveryCode } = await app.json("recovery-code");
  await app.stop();
  return { app, recoveryCode };
}

const titles = async (app) => (await app.owner.call("list_sessions", {})).sessions.map((row) => row.title);

test("a wrong passphrase leaves the library locked and whole", async () => {
  const { app } = await stoppedAppWithSession();
  const wrong = { PARROTSCRIBE_PASSPHRASE: "not the passphrase" };
  await app.serve(wrong);
  expect(await app.cli(["list"], { env: wrong })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/passphrase is wrong.*recover/),
  });
  expect((await app.cli(["unlock"], { env: noPassphrase, input: `${PASSPHRASE}\r\n` })).status).toBe(0);
  expect(await titles(app)).toEqual(["Merger talks"]);
});

test("the recovery code opens the library however it is typed, and sets a new passphrase", async () => {
  const { app, recoveryCode } = await stoppedAppWithSession();
  expect(filesHolding(app, recoveryCode)).toEqual([]);
  await app.serve(noPassphrase);
  const recover = (code) => app.cli(["recover"], { env: noPassphrase, input: `${code}\ncrème brûlée\n` });
  expect((await recover("AAAA-AAAA")).stderr).toMatch(/recovery code is wrong/);
  expect(
    (await recover(recoveryCode.toLowerCase().replaceAll("-", " ").replaceAll("0", "o").replaceAll("1", "l"))).status,
  ).toBe(0);

  await app.stop();
  await app.serve({ PARROTSCRIBE_PASSPHRASE: "crème brûlée".normalize("NFD") });
  expect(await titles(app)).toEqual(["Merger talks"]);
});

test("after a change, only the new passphrase opens the library", async () => {
  const { app } = await stoppedAppWithSession();
  await app.serve();
  expect((await app.cli(["passphrase"], { input: "short\n" })).stderr).toMatch(/at least 8 characters/);
  expect((await app.cli(["passphrase"], { input: "a better passphrase\n" })).status).toBe(0);
  await app.stop();
  await app.serve();
  expect((await app.owner.call("get_app", {})).library).toBe("locked");
  await app.owner.call("unlock_library", { passphrase: "a better passphrase" });
  expect(await titles(app)).toEqual(["Merger talks"]);
});

test("a library whose key file is gone never gets new keys", async () => {
  const { app } = await stoppedAppWithSession();
  rmSync(join(app.home.library, "keys.json"));
  const before = readFileSync(join(app.home.library, "library.db"));
  await app.serve();
  expect((await app.cli(["list"])).stderr).toMatch(/keys\.json is missing.*restore/);
  await expect(app.owner.call("set_up_library", { passphrase: PASSPHRASE })).rejects.toThrow(/has a library already/);
  expect(readFileSync(join(app.home.library, "library.db")).equals(before)).toBe(true);
});

test("a library whose database is gone is not replaced by an empty one", async () => {
  const { app } = await stoppedAppWithSession();
  const [path, aside] = [join(app.home.library, "library.db"), join(app.scratch, "aside")];
  renameSync(path, aside);
  await app.serve();
  expect((await app.cli(["list"])).stderr).toMatch(/library\.db is missing.*restore/);
  renameSync(aside, path);
  expect((await app.json("list")).totalCount).toBe(1);
});

test("a library from a newer version is refused with the remedy, and left as it is", async () => {
  const { app } = await stoppedAppWithSession();
  await app.withStore((store) => store.connection.pragma("user_version = 99"));
  const before = readFileSync(join(app.home.library, "library.db"));
  await app.serve();
  expect((await app.cli(["list"])).stderr).toMatch(/newer parrotscribe.*format 99.*Upgrade/);
  await app.stop();
  expect(readFileSync(join(app.home.library, "library.db")).equals(before)).toBe(true);
});

test("with no terminal and no keychain, the app comes up and says how to finish set-up", async () => {
  const app = scratchApp(noPassphrase);
  const { status, stdout, stderr } = await app.cli([]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/parrotscribe setup.*PARROTSCRIBE_PASSPHRASE/s);
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\//);
  expect((await app.json("status")).library).toBe("setup_required");

  const setUp = await app.cli(["setup"], { input: `${PASSPHRASE}\n` });
  expect(setUp.stdout).toMatch(/^(\w{4}-){7}\w{4}\n$/);
  expect((await app.json("status")).library).toBe("ready");
  expect(filesHolding(app, PASSPHRASE)).toEqual([]);
});

test("set-up works in a library folder that is a disk of its own", async () => {
  const app = scratchApp();
  mkdirSync(join(app.home.library, "lost+found"), { recursive: true });
  await app.serve();
  expect(await titles(app)).toEqual([]);
});

test("a first page that was torn during a wipe is put back before the library opens", async () => {
  const { app } = await stoppedAppWithSession();
  const path = join(app.home.library, "library.db");
  const bytes = readFileSync(path);
  writeFileSync(`${path}-wipe`, Buffer.concat([Buffer.from([0, 0, 0, 1]), bytes.subarray(0, 4096)]));
  writeFileSync(path, bytes.fill(0, 2048, 4096));
  await app.serve();
  expect(await titles(app)).toEqual(["Merger talks"]);
});

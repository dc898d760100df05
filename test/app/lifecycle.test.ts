import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { socketPath } from "../../src/platform/socket-path.ts";
import { scratchApp } from "../support/fixtures.ts";

test("a second app on the same home is refused, and the first goes on", async () => {
  const app = await scratchApp().serve();
  expect(await app.cli(["serve"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/already running.*parrotscribe quit/),
  });
  expect((await app.owner.call("get_app", {})).pid).toBe(app.process.pid);
});

test("after kill -9 the stale socket and lock do not stop the next start", async () => {
  const app = await scratchApp().serve();
  await app.stop("SIGKILL");
  expect(existsSync(socketPath(app.home, "owner"))).toBe(true);
  expect(await app.cli(["status"])).toMatchObject({ status: 1, stderr: expect.stringContaining("not running") });
  await app.serve();
  expect((await app.owner.call("get_app", {})).library).toBe("ready");
});

test("commands that race to start the app share one, which quit stops cleanly", async () => {
  const app = scratchApp();
  const lists = await Promise.all([app.json("list"), app.json("list"), app.json("list")]);
  expect(lists.map((list) => list.totalCount)).toEqual([0, 0, 0]);
  expect((await app.cli(["quit"])).status).toBe(0);
  expect(readdirSync(join(app.home.root, "run"))).toEqual([]);
  const events = readFileSync(app.home.logFile, "utf8").match(/"event":"(started|stopped|bug)"/g);
  expect(events).toEqual(['"event":"started"', '"event":"stopped"']);
});

test("a long home with spaces and accents gets a short, private socket", async () => {
  const outer = scratchApp();
  const app = await scratchApp({ PARROTSCRIBE_HOME: join(outer.scratch, "Zoë Müller ".repeat(12), "möten") }).serve();
  const path = socketPath(app.home, "owner");
  expect(Buffer.byteLength(path)).toBeLessThanOrEqual(103);
  expect([path, dirname(path), app.home.root].map((file) => statSync(file).mode & 0o777)).toEqual([
    0o600, 0o700, 0o700,
  ]);
  expect((await app.json("list")).sessions).toEqual([]);
});

test("a damaged settings file is named, and one saved with a byte order mark is read", async () => {
  const app = scratchApp();
  mkdirSync(app.home.root);
  writeFileSync(app.home.settingsFile, "{ broken");
  expect(await app.cli(["list"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/settings\.json.*not valid JSON.*delete it/),
  });
  writeFileSync(app.home.settingsFile, '\uFEFF{\r\n "silenceStopMinutes": 3\r\n}\r\n');
  expect(await app.json("config", "get", "silenceStopMinutes")).toBe(3);
});

test("settings keep their values across a restart, and bad ones are refused with the choices", async () => {
  const app = await scratchApp().serve();
  await app.json("config", "set", "languages", "EN, sv");
  await app.json("config", "set", "gpu", "off");
  expect((await app.cli(["config", "set", "languages", "Swedish"])).stderr).toMatch(/language code such as "en"/);
  expect((await app.cli(["config", "set", "colour", "red"])).stderr).toMatch(/no setting "colour".*languages/);
  expect((await app.cli(["config", "set", "audioRetentionDays", "1"])).stderr).toMatch(/parrotscribe retention/);
  await app.stop();
  await app.serve();
  expect(await app.json("config")).toMatchObject({ languages: ["en", "sv"], gpu: false, audioRetentionDays: 0 });
});

test("a model chosen for one run is not silently ignored by an app that runs already", async () => {
  const app = await scratchApp().serve();
  expect((await app.cli(["list"])).stderr).toBe("");
  expect((await app.cli(["list"], { env: { PARROTSCRIBE_MODEL: "whisper-tiny" } })).stderr).toMatch(
    /parrotscribe quit/,
  );
});

test("starting at login is switched on and off without starting the app", async ({ skip }) => {
  if (process.platform !== "linux") skip("checks the systemd unit");
  const app = scratchApp();
  const { enabled, file } = await app.json("autostart", "enable");
  expect(enabled).toBe(true);
  const linked = join(dirname(file), "default.target.wants", "parrotscribe.service");
  expect(readFileSync(linked, "utf8")).toContain(`PARROTSCRIBE_HOME=${app.home.root}`);
  expect(readFileSync(file, "utf8")).not.toContain("PASSPHRASE");
  expect((await app.json("autostart", "disable")).enabled).toBe(false);
  expect(readdirSync(dirname(linked))).toEqual([]);
});

test("every command of the contract has help", async () => {
  const app = scratchApp();
  const commands =
    `serve, quit, status, record start, record stop, live, list, search, show, delete, import, export, speakers,
    models, devices, config, backup, restore, doctor, mcp enable, mcp disable, connect, disconnect, client add, client list,
    client set, client revoke, approvals list, approvals allow, approvals deny, audit, activity`.split(/,\s+/);
  for (const command of commands) {
    const { status, stdout } = await app.cli([...command.split(" "), "--help"]);
    expect({ status, usage: stdout.split("\n")[0] }).toEqual({
      status: 0,
      usage: expect.stringContaining(`parrotscribe ${command}`),
    });
  }
});

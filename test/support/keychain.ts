import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { until } from "./app.ts";

export const keychainPrograms = ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"];

const SERVICE = "org.freedesktop.secrets";
const LOGIN = "/org/freedesktop/secrets/collection/login";

/** GNOME Keyring on a session bus of its own, in a scratch home. Lay `env` over a `TestApp`'s. */
export class TestKeychain {
  readonly #folder = mkdtempSync(join(tmpdir(), "ps-keys-"));
  #daemons: ChildProcess[] = [];
  #logins = 0;
  env = { DBUS_SESSION_BUS_ADDRESS: "" };

  static async start(): Promise<TestKeychain> {
    return new TestKeychain().logIn();
  }

  /** As a new login does: the same secrets, unlocked, at a new address. */
  async logIn(): Promise<this> {
    await this.#stop();
    const address = `unix:path=${join(this.#folder, `bus-${++this.#logins}`)}`;
    this.env = { DBUS_SESSION_BUS_ADDRESS: address };
    // It names no service folder, so the bus starts nothing by itself.
    const config = join(this.#folder, "bus.conf");
    const policy =
      '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
    writeFileSync(config, `<busconfig><type>session</type><listen>${address}</listen>${policy}</busconfig>`);
    this.#spawn("dbus-daemon", "--nofork", `--config-file=${config}`);
    await until(() => this.#send("org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetId").catch(() => ""));
    this.#spawn("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets").stdin?.end("password");
    await until(async () => (await this.#property("Locked").catch(() => "")).includes("false"));
    return this;
  }

  /** Until the next `logIn`. Nobody is there to answer a prompt. */
  async lock(): Promise<void> {
    await this.#send(
      SERVICE,
      "/org/freedesktop/secrets",
      "org.freedesktop.Secret.Service.Lock",
      `array:objpath:${LOGIN}`,
    );
  }

  async itemCount(): Promise<number> {
    return (await this.#property("Items")).split("object path").length - 1;
  }

  async dispose(): Promise<void> {
    await this.#stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  get #environment() {
    return { PATH: process.env.PATH, HOME: this.#folder, XDG_RUNTIME_DIR: this.#folder, ...this.env };
  }

  #spawn(program: string, ...args: string[]): ChildProcess {
    const daemon = spawn(program, args, { env: this.#environment, stdio: ["pipe", "ignore", "ignore"] });
    this.#daemons.unshift(daemon);
    return daemon;
  }

  async #send(destination: string, ...call: string[]): Promise<string> {
    const args = ["--session", "--print-reply", `--dest=${destination}`, ...call];
    return (await promisify(execFile)("dbus-send", args, { env: this.#environment })).stdout;
  }

  #property(name: string): Promise<string> {
    const get = "org.freedesktop.DBus.Properties.Get";
    return this.#send(SERVICE, LOGIN, get, "string:org.freedesktop.Secret.Collection", `string:${name}`);
  }

  async #stop(): Promise<void> {
    for (const daemon of this.#daemons.splice(0)) if (daemon.kill()) await once(daemon, "exit");
  }
}

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { socketClient } from "../../src/cli/socket-client.ts";
import type { OwnerClient } from "../../src/client/owner-client.ts";
import { Events } from "../../src/platform/events.ts";
import { findHome, type Home } from "../../src/platform/home.ts";
import { entryPath } from "../../src/platform/installation.ts";
import { openGuard, readKeyFile } from "../../src/store/key-file.ts";
import { Store } from "../../src/store/store.ts";

export const PASSPHRASE = "correct horse battery";

type Environment = Record<string, string | undefined>;

/** Polls until `check` gives something truthy, and returns that. */
export async function until<Value>(
  check: () => Value | Promise<Value>,
  timeoutMs = 60_000,
): Promise<NonNullable<Value>> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${check}`);
}

/**
 * The built product in a scratch home, cut off from the user's own keychain, sound server and AI apps.
 * Only the model cache is shared. It does not depend on the test runner, so benchmarks use it too.
 */
export class TestApp {
  readonly scratch = mkdtempSync(join(tmpdir(), "ps-"));
  readonly home: Home;
  readonly env: Environment;
  readonly owner: OwnerClient;
  process: ChildProcess | undefined;
  stderr = "";
  /** A command that prepares the app's surroundings, then replaces itself with its remaining arguments. */
  serveUnder: string[] = [];

  /** `env` is laid over the defaults; `undefined` unsets a variable. */
  constructor(env: Environment = {}) {
    const folder = (name: string) => mkdirSync(join(this.scratch, name), { recursive: true });
    const inherited = Object.entries(process.env).filter(([name]) =>
      /^(PATH|HF_|NODE_EXTRA_CA|SSL_CERT|PARROTSCRIBE_VOICEPRINT)/.test(name),
    );
    this.env = {
      ...Object.fromEntries(inherited),
      HOME: folder("user"),
      TMPDIR: folder("tmp"),
      XDG_CACHE_HOME: dirname(findHome().cache),
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.scratch, "no-bus")}`,
      PULSE_SERVER: `unix:${join(this.scratch, "no-sound")}`,
      PARROTSCRIBE_HOME: join(this.scratch, "home"),
      PARROTSCRIBE_PASSPHRASE: PASSPHRASE,
      PARROTSCRIBE_MODEL: "openai/whisper-base",
      ...env,
    };
    this.home = findHome(this.env.PARROTSCRIBE_HOME);
    this.owner = socketClient(this.home);
  }

  static async start(env: Environment = {}): Promise<TestApp> {
    return new TestApp(env).serve();
  }

  /** Runs `parrotscribe serve`, and waits until it answers. */
  async serve(env: Environment = {}): Promise<this> {
    const child = this.spawn(["serve"], env);
    this.process = child;
    child.stderr?.on("data", (chunk) => {
      this.stderr += chunk;
    });
    await until(async () => {
      if (child.exitCode !== null) throw new Error(`The app ended: ${this.stderr}`);
      return this.owner.call("get_app", {}).catch(() => undefined);
    });
    return this;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const child = this.process;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "exit");
  }

  spawn(args: string[], env: Environment = {}): ChildProcess {
    const [program, ...rest] = [
      ...(args[0] === "serve" ? this.serveUnder : []),
      process.execPath,
      entryPath("parrotscribe"),
      ...args,
    ];
    return spawn(program, rest, {
      env: { ...this.env, ...env },
      cwd: this.scratch,
    });
  }

  async cli(args: string[], options: { env?: Environment; input?: string } = {}) {
    const child = this.spawn(args, options.env);
    child.stdin?.on("error", () => {}).end(options.input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout as never),
      text(child.stderr as never),
      once(child, "exit"),
    ]);
    return { stdout, stderr, status: status as number };
  }

  /** Runs a command with `--json`, and parses what it prints. */
  async json(...args: string[]) {
    const { stdout, stderr, status } = await this.cli([...args, "--json"]);
    if (status !== 0) throw new Error(`parrotscribe ${args.join(" ")} failed: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Opens the library as someone who holds the key would, to seed or inspect it. */
  async withStore<Result>(use: (store: Store) => Result | Promise<Result>): Promise<Result> {
    const keys = readKeyFile(this.home.library);
    if (!keys) throw new Error("Start the app once first, so that it makes the library.");
    const store = new Store(
      this.home.library,
      await openGuard(keys.guard, this.env.PARROTSCRIBE_PASSPHRASE),
      new Events(),
    );
    try {
      return await use(store);
    } finally {
      store.close();
    }
  }

  /** Stops the app, also one that a command started in the background, and removes everything. */
  async dispose(): Promise<void> {
    await this.stop();
    if (await this.owner.call("get_app", {}).catch(() => undefined)) await this.cli(["quit"]);
    rmSync(this.scratch, { recursive: true, force: true });
  }
}

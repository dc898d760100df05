import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { bytesOf } from "../../src/audio/pcm.ts";
import { until } from "./app.ts";
import { pulseAudio, type SoundSystem } from "./sound-daemons.ts";

const FORMAT = "rate=16000 channels=1 format=s16le";

/**
 * A sound server of the test's own, on a private socket, with the default microphone "desk" and the default
 * output "speakers". Give `env` to the app.
 */
export class SoundServer {
  readonly #folder = mkdtempSync(join(tmpdir(), "ps-pulse-"));
  readonly env = { PULSE_SERVER: `unix:${join(this.#folder, "pulse", "native")}` };
  readonly #ownEnv = { ...this.env, PATH: process.env.PATH, HOME: this.#folder, XDG_RUNTIME_DIR: this.#folder };
  readonly #modules = new Map<string, string[]>();
  readonly #players = new Set<ChildProcess>();
  #daemons: ChildProcess[] = [];

  constructor(private readonly system: SoundSystem) {}

  static start(system = pulseAudio): Promise<SoundServer> {
    return new SoundServer(system).start();
  }

  async start(): Promise<this> {
    const noBus = `unix:path=${join(this.#folder, "no-bus")}`;
    const env = { ...this.#ownEnv, DBUS_SESSION_BUS_ADDRESS: noBus, DBUS_SYSTEM_BUS_ADDRESS: noBus };
    this.#daemons = await this.system.start(this.#folder, env);
    await until(() => this.pactl("info").catch(() => undefined));
    await this.addOutput("speakers");
    await this.addMicrophone("desk");
    // PipeWire refuses this until its session manager is up.
    await until(async () => (await this.pactl("set-default-sink", "speakers").catch(() => undefined)) === "");
    await this.pactl("set-default-source", "desk");
    return this;
  }

  async pactl(...args: string[]): Promise<string> {
    return (await promisify(execFile)("pactl", args, { env: this.#ownEnv })).stdout.trim();
  }

  async addOutput(name: string): Promise<void> {
    this.#modules.set(name, [await this.#addSink(name)]);
  }

  /** Play into `NAME_room` for it to hear. */
  async addMicrophone(name: string): Promise<void> {
    const room = await this.#addSink(`${name}_room`);
    const options = `source_name=${name} master=${name}_room.monitor source_properties=device.description=${name}`;
    this.#modules.set(name, [await this.pactl("load-module", "module-remap-source", options), room]);
  }

  async remove(name: string): Promise<void> {
    for (const module of this.#modules.get(name) ?? []) await this.pactl("unload-module", module);
  }

  /** Resolves when the sound has been played. */
  async play(sink: string, samples: Int16Array): Promise<void> {
    const args = [
      "--raw",
      "--latency-msec=500",
      `--device=${sink}`,
      ...FORMAT.split(" ").map((option) => `--${option}`),
    ];
    const player = spawn("pacat", args, { env: this.#ownEnv, stdio: ["pipe", "ignore", "ignore"] });
    this.#players.add(player);
    player.stdin.on("error", () => {}).end(bytesOf(samples));
    await once(player, "exit");
    this.#players.delete(player);
  }

  /** How many streams are being recorded by parrotscribe. */
  async listeners(): Promise<number> {
    return (await this.pactl("list", "source-outputs")).split('application.name = "parrotscribe"').length - 1;
  }

  async stop(): Promise<void> {
    for (const child of [...this.#players, ...this.#daemons]) {
      if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, "exit");
    }
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #addSink(name: string): Promise<string> {
    const options = `sink_name=${name} ${FORMAT} norewinds=1 sink_properties=device.description=${name}`;
    return this.pactl("load-module", "module-null-sink", options);
  }
}

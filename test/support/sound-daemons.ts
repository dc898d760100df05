import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { until } from "./app.ts";

type Environment = Record<string, string | undefined>;

/** Runs one kind of sound server in `folder`, where it listens on `pulse/native`. It opens no hardware. */
export interface SoundSystem {
  name: string;
  programs: string[];
  start(folder: string, env: Environment): Promise<ChildProcess[]>;
}

const clientPrograms = ["pactl", "pacat"];

export const pulseAudio: SoundSystem = {
  name: "PulseAudio",
  programs: ["pulseaudio", ...clientPrograms],
  async start(folder, env) {
    const protocol = `module-native-protocol-unix auth-anonymous=1 socket=${join(folder, "pulse", "native")}`;
    const args = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "-L", protocol];
    return [spawn("pulseaudio", args, { env, stdio: "ignore" })];
  },
};

/** WirePlumber 0.4 reads the Lua files, and 0.5 the last one. The Flatpak portal would need a session bus. */
const withoutHardware = {
  "main.lua.d/89-test.lua": `alsa_monitor.enabled = false v4l2_monitor.enabled = false libcamera_monitor.enabled = false
    default_access.properties["enable-flatpak-portal"] = false`,
  "bluetooth.lua.d/89-test.lua": "bluez_monitor.enabled = false",
  "wireplumber.conf.d/test.conf":
    "wireplumber.profiles = { main = { hardware.audio = disabled, hardware.bluetooth = disabled, hardware.video-capture = disabled } }",
};

export const pipeWire: SoundSystem = {
  name: "PipeWire",
  programs: ["pipewire", "pipewire-pulse", "wireplumber", ...clientPrograms],
  async start(folder, env) {
    for (const [name, text] of Object.entries(withoutHardware)) {
      const path = join(folder, ".config", "wireplumber", name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    const run = (program: string) => spawn(program, { env, stdio: "ignore" });
    const core = run("pipewire");
    await until(() => existsSync(join(folder, "pipewire-0")));
    return [run("pipewire-pulse"), run("wireplumber"), core];
  },
};

import { release } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { AudioTee } from "audiotee";
import { SAMPLE_RATE_HZ } from "../../../contract/audio.ts";
import type { Device } from "../protocol.ts";
import { type Backend, type DeviceStream, FRAGMENT_MS, SoundProblem } from "./backend.ts";
import { inputDevices, microphoneBackend } from "./microphones.ts";

const TAP: Device = { id: "tap", name: "All system audio", isDefault: true };
// Core Audio's taps came with macOS 14.2, whose kernel is Darwin 23.2.
const hasTaps = release().localeCompare("23.2", "en", { numeric: true }) >= 0;

export const noTaps = new SoundProblem(
  "System audio needs macOS 14.2 or later, so only the microphone is recorded. Upgrade, or choose a loopback device such as BlackHole with `parrotscribe config`.",
  true,
);

async function openTap(): Promise<DeviceStream> {
  const tap = new AudioTee({ sampleRate: SAMPLE_RATE_HZ, chunkDurationMs: FRAGMENT_MS });
  const chunks: Buffer[] = [];
  let hasFailed = false;
  tap.on("data", ({ data }) => chunks.push(data));
  tap.on("error", () => {
    hasFailed = true;
  });
  await tap.start();
  return {
    skipsSilence: true,
    async read() {
      await sleep(FRAGMENT_MS / 2);
      if (hasFailed || !tap.isActive()) throw new Error("The tap has ended");
      return Buffer.concat(chunks.splice(0));
    },
    close: () => tap.stop(),
  };
}

/** System audio on macOS: a tap on all that plays, or a loopback driver's input that the owner names. */
export const macSystemBackend: Backend & { hasTaps: boolean } = {
  hasTaps,
  checkEveryMs: microphoneBackend.checkEveryMs,
  list: () => [...(hasTaps ? [TAP] : []), ...inputDevices()],
  open: (device) => (device.isDefault ? openTap() : microphoneBackend.open(device)),
};

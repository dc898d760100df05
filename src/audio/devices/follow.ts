import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { type Backend, type DeviceStream, SoundProblem } from "./backends/backend.ts";
import { DEFAULT_DEVICE, type Device, type WorkerNews, type WorkerRequest } from "./protocol.ts";

const RETRY_MS = 250;
const STALL_MS = 3000;
const FILL_SILENCE_MS = 120;

type Request = Extract<WorkerRequest, { task: "capture" }>;

export interface Outlet {
  audio(bytes: Uint8Array): void;
  news(news: WorkerNews): void;
}

function named(devices: Device[], wanted: string): Device | undefined {
  const plain = (text: string): string => text.normalize().trim().toLowerCase().replaceAll("’", "'");
  return devices.find(({ id, name }) => id === wanted || plain(name) === plain(wanted));
}

function pick(backend: Backend, { source, wanted }: Request): { device?: Device; isStandIn: boolean } {
  const devices = backend.list(source);
  const found = wanted === DEFAULT_DEVICE ? undefined : named(devices, wanted);
  // Any microphone beats none, but system audio from another device could be anything.
  const fallback = devices.find(({ isDefault }) => isDefault) ?? (source === "M" ? devices[0] : undefined);
  return { device: found ?? fallback, isStandIn: !found && wanted !== DEFAULT_DEVICE };
}

/** Passes audio on until `isCurrent` turns false. Throws when the device fails or stalls. */
async function pump(
  stream: DeviceStream,
  checkEveryMs: number,
  isCurrent: () => boolean,
  outlet: Outlet,
): Promise<void> {
  let heardAtMs = performance.now();
  let checkedAtMs = heardAtMs;
  for (;;) {
    const bytes = await stream.read();
    const quietMs = Math.floor(performance.now() - heardAtMs);
    if (bytes.length > 0) {
      outlet.audio(bytes);
      heardAtMs = performance.now();
    } else if (stream.skipsSilence && quietMs >= FILL_SILENCE_MS) {
      // A longer gap is a sleep, which the time line accounts for.
      outlet.audio(new Uint8Array(Math.min(quietMs, STALL_MS) * SAMPLES_PER_MS * 2));
      heardAtMs += quietMs;
    } else if (quietMs >= STALL_MS) {
      throw new Error("The device has stalled");
    }
    if (performance.now() - checkedAtMs < checkEveryMs) continue;
    if (!isCurrent()) return;
    checkedAtMs = performance.now();
  }
}

/** Captures from whichever device is right at each moment. Returns only if the wanted one is missing at the start. */
export async function follow(backend: Backend, request: Request, outlet: Outlet): Promise<void> {
  for (let mayStandIn = request.orDefault; ; ) {
    let stream: DeviceStream | undefined;
    try {
      const { device, isStandIn } = pick(backend, request);
      if (isStandIn && !mayStandIn) return outlet.news({ kind: "missing" });
      if (!device) throw new Error("There is no device");
      stream = await backend.open(device);
      mayStandIn = true;
      outlet.news({ kind: "opened", device: stream.name ?? device.name, isStandIn });
      await pump(stream, backend.checkEveryMs, () => pick(backend, request).device?.id === device.id, outlet);
    } catch (error) {
      outlet.news({ kind: "lost", problem: error instanceof SoundProblem ? error.message : undefined });
      await sleep(RETRY_MS);
    } finally {
      await stream?.close();
    }
  }
}

import type { LiveSource } from "../../capture.ts";
import type { Device } from "../protocol.ts";

export const FRAGMENT_MS = 20;

export interface DeviceStream {
  /** The device's own name, when the list had only a general one. */
  name?: string;
  /** It gives nothing, in place of silence, while no sound plays. */
  skipsSilence?: boolean;
  /** Audio in the product's format, or nothing after a short wait. It may block, and throws when the device is gone. */
  read(): Uint8Array | Promise<Uint8Array>;
  close(): void | Promise<void>;
}

/** One system's way to sound. It runs in a worker process, where blocking or crashing harms nothing else. */
export interface Backend {
  /** How often it is worth listing the devices to notice a change. */
  checkEveryMs: number;
  list(source: LiveSource): Device[];
  open(device: Device): DeviceStream | Promise<DeviceStream>;
}

/** A failure whose message is fit for the owner. */
export class SoundProblem extends Error {
  constructor(
    message: string,
    readonly isPermanent = false,
  ) {
    super(message);
  }
}

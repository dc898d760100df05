import type { LiveSource } from "../capture.ts";

/** The request travels in this variable: a device's name may hold a person's, and arguments are public. */
export const REQUEST_VARIABLE = "PARROTSCRIBE_CAPTURE";
export const DEFAULT_DEVICE = "default";

export interface Device {
  id: string;
  name: string;
  isDefault: boolean;
}

export type WorkerRequest =
  | { task: "list"; source: LiveSource }
  /** With `orDefault`, the default device stands in while the wanted one is away. */
  | { task: "capture"; source: LiveSource; wanted: string; orDefault: boolean };

/** A worker writes audio to stdout, and these to stderr as JSON lines. */
export type WorkerNews =
  | { kind: "devices"; devices: Device[] }
  | { kind: "opened"; device: string; isStandIn: boolean }
  /** The wanted device is not there. The worker ends. */
  | { kind: "missing" }
  /** The worker keeps trying. */
  | { kind: "lost"; problem?: string }
  /** This system cannot give the source at all. The worker ends. */
  | { kind: "unavailable"; problem: string };

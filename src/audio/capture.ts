export type LiveSource = "M" | "S";

export interface SourceReport {
  health: "off" | "ok" | "muted" | "silent" | "lost" | "unavailable";
  device?: string;
  /** The cause and the remedy. It names no device, so that it can go in a desktop notification. */
  problem?: string;
  /** The problem is worth interrupting the owner for. */
  isUrgent?: boolean;
}

export type Deliver = (source: LiveSource, samples: Int16Array) => void;

/** Sound from devices, or from files in their place. It is flowing by the time that one is handed out. */
export interface Capture {
  readonly sources: LiveSource[];
  report(source: LiveSource): SourceReport;
  /**
   * Delivers each source without gaps on one time line, until the signal aborts or the sound ends.
   * It rejects with the reason when it cannot go on, and always lets go of its devices or files.
   */
  run(deliver: Deliver, signal: AbortSignal): Promise<void>;
}

import type { SourceReport } from "../audio/capture.ts";
import { limits } from "../contract/limits.ts";
import type { OutputOf } from "../contract/operations.ts";

export type State = OutputOf<"get_status">["state"];

/** What a recording is doing. It only ever moves to the right: capturing, finishing, done. */
export type Phase = "capturing" | "finishing" | "done";

/** Half an hour of sealed audio is 7 MB a source. */
const MOST_UNSTORED_MS = 30 * 60_000;

export interface Facts {
  phase: Phase;
  sources: SourceReport[];
  /** Why audio or text is not being stored. */
  problem?: string;
  hasText: boolean;
  isDownloading: boolean;
}

const isFlowing = ({ health }: SourceReport): boolean => health === "ok" || health === "muted" || health === "silent";

/**
 * The state that callers see. A stopped recording does not count as `paused` until its last words are stored,
 * so whoever follows it until then misses nothing.
 */
export function stateOf({ phase, sources, problem, hasText, isDownloading }: Facts): {
  state: State;
  problem?: string;
} {
  const sourceProblem = sources.find(({ isUrgent }) => isUrgent)?.problem;
  if (phase === "capturing" && !sources.some(isFlowing)) return { state: "error", problem: sourceProblem };
  if (problem) return { state: "error", problem };
  if (isDownloading) return { state: "downloading", problem: sourceProblem };
  if (phase === "done") return { state: "paused" };
  return { state: hasText ? "recording" : "listening", problem: sourceProblem };
}

export interface Measures {
  lengthMs: number;
  silenceMs: number;
  unstoredMs: number;
  silenceStopMinutes: number;
}

/** Why a recording must stop by itself now, if it must. */
export function reasonToStop({ lengthMs, silenceMs, unstoredMs, silenceStopMinutes }: Measures): string | undefined {
  if (silenceStopMinutes > 0 && silenceMs >= silenceStopMinutes * 60_000) {
    const time = silenceStopMinutes === 1 ? "a minute" : `${silenceStopMinutes} minutes`;
    return `The recording stopped after ${time} without speech. The setting silenceStopMinutes changes that time.`;
  }
  if (lengthMs >= limits.sessionHours * 3_600_000) {
    return `The recording stopped at the limit of ${limits.sessionHours} hours. Start another to go on.`;
  }
  if (unstoredMs >= MOST_UNSTORED_MS) {
    return "The recording stopped because the disk has taken no audio for half an hour. Free some space before you quit, and that audio is saved too.";
  }
  return undefined;
}

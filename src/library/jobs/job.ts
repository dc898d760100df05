import type { OnProgress } from "../../contract/progress.ts";

/** What long work is given, on whichever thread it runs. */
export interface Job {
  signal: AbortSignal;
  onProgress: OnProgress;
}

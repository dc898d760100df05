import { randomUUID } from "node:crypto";
import { appendFileSync, renameSync, statSync } from "node:fs";

const MAX_LOG_BYTES = 1024 * 1024;

let logFile: string | undefined;

export function logTo(file: string): void {
  logFile = file;
}

/** The log is in the clear: pass fixed words, codes and numbers, never speech, titles, names, paths or secrets. */
export function log(event: string, fields: Record<string, string | number | boolean | null | undefined> = {}): void {
  if (!logFile) return;
  try {
    if ((statSync(logFile, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(logFile, `${logFile}.1`);
    appendFileSync(logFile, `${JSON.stringify({ at: new Date(), event, ...fields })}\n`, { mode: 0o600 });
  } catch {
    // A full disk must not turn a log line into a second failure.
  }
}

/** Logs where an error arose, without its message, which may quote the user's text. Returns the entry's id. */
export function logBug(error: unknown): string {
  const id = randomUUID().slice(0, 8);
  if (!(error instanceof Error)) {
    log("bug", { id, kind: typeof error });
    return id;
  }
  const frames = (error.stack ?? "").replace(error.message, "").match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm);
  log("bug", { id, kind: error.name, code: (error as NodeJS.ErrnoException).code, frames: frames?.join(" < ") });
  return id;
}

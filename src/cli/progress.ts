import type { CallOptions } from "../client/owner-client.ts";
import { clock } from "../contract/dates.ts";
import type { Progress } from "../contract/progress.ts";
import { printable, remark } from "./output.ts";

const BAR_CELLS = 20;

function amount(value: number, unit: Progress["unit"]): string {
  if (unit === "ms") return clock(value);
  return unit === "bytes" ? `${Math.round(value / 1e6)} MB` : String(value);
}

function describe({ label, done, total, unit }: Progress): string {
  if (!total) return done > 0 ? `${amount(done, unit)}  ${label}` : label;
  const filled = Math.min(BAR_CELLS, Math.round((done / total) * BAR_CELLS));
  return `[${"#".repeat(filled).padEnd(BAR_CELLS, "-")}] ${amount(done, unit)} of ${amount(total, unit)}  ${label}`;
}

/** Shows a call's progress on stderr: a bar in a terminal, and elsewhere a line for each quarter. */
export async function withProgress<Result>(call: (options: CallOptions) => Promise<Result>): Promise<Result> {
  const { isTTY, columns } = process.stderr;
  let lastStep = "";
  const onProgress = (progress: Progress): void => {
    const step = `${progress.label} ${Math.floor((4 * progress.done) / (progress.total || Number.POSITIVE_INFINITY))}`;
    if (isTTY) process.stderr.write(`\r\x1b[K${printable(describe(progress)).slice(0, (columns || 80) - 1)}`);
    else if (step !== lastStep) remark(describe(progress));
    lastStep = step;
  };
  try {
    return await call({ onProgress });
  } finally {
    if (isTTY && lastStep) process.stderr.write("\r\x1b[K");
  }
}

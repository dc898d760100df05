import { readdirSync, readFileSync } from "node:fs";
import type { TestApp } from "../../test/support/app.ts";

const TICKS_PER_SECOND = 100;
const PAGE_BYTES = 4096;

/** Resident memory and processor time of the app and its child processes, on Linux. */
export function usageOf(app: TestApp) {
  const usage = { appMb: 0, totalMb: 0, cpuSeconds: 0 };
  for (const pid of readdirSync("/proc").filter(Number)) {
    let fields: number[];
    try {
      fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").map(Number);
    } catch {
      continue;
    }
    const isApp = Number(pid) === app.process?.pid;
    if (!isApp && fields[1] !== app.process?.pid) continue;
    const megabytes = (fields[21] * PAGE_BYTES) / 1e6;
    usage.totalMb += megabytes;
    if (isApp) usage.appMb = megabytes;
    // Its own time, and that of the children it has waited for.
    usage.cpuSeconds += (fields[11] + fields[12] + fields[13] + fields[14]) / TICKS_PER_SECOND;
  }
  return usage;
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];

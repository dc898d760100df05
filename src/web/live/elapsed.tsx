import { type ReactNode, useState } from "react";
import { clock } from "../../contract/dates.ts";
import { useNowMs } from "../ui/use-now.ts";
import { useStatus } from "./status.ts";

const STATUS_INTERVAL_MS = 2000;
const MAX_DRIFT_MS = 1500;

/** Ticks on the page's own clock, and follows the app's only when they drift apart, so that it never stutters. */
export function Elapsed(): ReactNode {
  const { data, dataUpdatedAt } = useStatus(STATUS_INTERVAL_MS);
  const reportedStartMs = dataUpdatedAt - (data?.elapsedSeconds ?? 0) * 1000;
  const [startMs, setStartMs] = useState(reportedStartMs);
  if (Math.abs(startMs - reportedStartMs) > MAX_DRIFT_MS) setStartMs(reportedStartMs);
  return (
    <span className="figures" role="timer" aria-label="Elapsed time">
      {clock(Math.max(0, useNowMs() - startMs))}
    </span>
  );
}

import type { ErrorBody } from "./errors.ts";
import type { Progress } from "./progress.ts";

/** `POST /api/call/NAME` answers in JSON lines: any progress, then one result or error. */
export type CallLine = { progress: Progress } | { result: unknown } | { error: ErrorBody };

import type { ErrorBody } from "./errors.ts";

/** What an app started in the background tells the command that started it. */
export type StartReport = { started: true } | { error: ErrorBody };

import type { recordingOperations } from "../contract/operations/recording.ts";
import type { Handlers } from "./context.ts";

export const recordingHandlers: Partial<Handlers<typeof recordingOperations>> = {};

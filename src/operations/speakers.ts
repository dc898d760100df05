import type { speakerOperations } from "../contract/operations/speakers.ts";
import type { Handlers } from "./context.ts";

export const speakerHandlers: Partial<Handlers<typeof speakerOperations>> = {};

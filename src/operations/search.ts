import type { searchOperations } from "../contract/operations/search.ts";
import type { Handlers } from "./context.ts";

export const searchHandlers: Partial<Handlers<typeof searchOperations>> = {};

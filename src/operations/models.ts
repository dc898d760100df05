import type { modelOperations } from "../contract/operations/models.ts";
import type { Handlers } from "./context.ts";

export const modelHandlers: Partial<Handlers<typeof modelOperations>> = {};

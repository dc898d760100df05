import type { keepingOperations } from "../contract/operations/keeping.ts";
import type { Handlers } from "./context.ts";

export const keepingHandlers: Partial<Handlers<typeof keepingOperations>> = {};

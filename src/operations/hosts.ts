import type { hostOperations } from "../contract/operations/hosts.ts";
import type { Handlers } from "./context.ts";

export const hostHandlers: Partial<Handlers<typeof hostOperations>> = {};

export interface McpControl {
  start(): Promise<void>;
  close(): Promise<void>;
}

import type { pageOperations } from "../contract/operations/page.ts";
import type { Handlers } from "./context.ts";

export const pageHandlers: Partial<Handlers<typeof pageOperations>> = {};

export interface PageControl {
  start(): Promise<void>;
  close(): Promise<void>;
}

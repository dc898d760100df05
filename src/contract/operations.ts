import type { z } from "zod";
import type { OperationSpec } from "./operation.ts";
import { accessOperations } from "./operations/access.ts";
import { appOperations } from "./operations/app.ts";
import { hostOperations } from "./operations/hosts.ts";
import { keepingOperations } from "./operations/keeping.ts";
import { modelOperations } from "./operations/models.ts";
import { pageOperations } from "./operations/page.ts";
import { recordingOperations } from "./operations/recording.ts";
import { searchOperations } from "./operations/search.ts";
import { sessionOperations } from "./operations/sessions.ts";
import { speakerOperations } from "./operations/speakers.ts";

/** Everything that the app can be asked to do. The MCP tools, the owner API and its client all derive from this. */
export const operations = {
  ...recordingOperations,
  ...sessionOperations,
  ...searchOperations,
  ...speakerOperations,
  ...keepingOperations,
  ...modelOperations,
  ...accessOperations,
  ...hostOperations,
  ...pageOperations,
  ...appOperations,
} satisfies Record<string, OperationSpec>;

export type OperationName = keyof typeof operations;
export type InputOf<Name extends OperationName> = z.input<(typeof operations)[Name]["input"]>;
export type OutputOf<Name extends OperationName> = z.output<(typeof operations)[Name]["output"]>;

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(operations, name);
}

import type { z } from "zod";

/** Decides which levels may call an operation, which rate limit counts it, and whether it is audited. */
export type OperationClass = "status" | "read" | "mutate" | "destroy";

export interface OperationSpec<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  class: OperationClass;
  input: Input;
  output: Output;
  /** Makes it an MCP tool. Without this, only the owner can call it. */
  tool?: { title: string; description: string };
}

export function operation<Input extends z.ZodObject, Output extends z.ZodType>(
  spec: OperationSpec<Input, Output>,
): OperationSpec<Input, Output> {
  return spec;
}

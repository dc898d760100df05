import type { ErrorBody } from "../../contract/errors.ts";
import type { SearchEngine, Step } from "./engine.ts";

export type Method = "sessions" | "passages" | "settle" | "check" | "discard";
export type InputOf<Name extends Method> = Parameters<SearchEngine[Name]>[0];
export type ResultOf<Name extends Method> = Extract<ReturnType<SearchEngine[Name]>, { done: true }>["result"];

export type Request = { method: Method; input: unknown } | "close";

export type Reply =
  | { step: Step<unknown>; damagedKeys: number[] }
  | { refusal: ErrorBody }
  /** Cloning an error drops its code. */
  | { failure: Pick<NodeJS.ErrnoException, "message" | "stack" | "code"> };

import type { Level } from "../contract/access.ts";
import type { OperationClass } from "../contract/operation.ts";

export type Verdict = "allow" | "ask" | "refuse";

export const levels: Record<Level, Record<OperationClass, Verdict>> = {
  disabled: { status: "refuse", read: "refuse", mutate: "refuse", destroy: "refuse" },
  simple: { status: "allow", read: "allow", mutate: "allow", destroy: "refuse" },
  enabled: { status: "allow", read: "allow", mutate: "allow", destroy: "ask" },
  trusted: { status: "allow", read: "allow", mutate: "allow", destroy: "allow" },
};

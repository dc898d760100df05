import type { Gate } from "../../operations/gate.ts";
import type { Core } from "../../platform/core.ts";

export class PageServer {
  constructor(readonly parts: { core: Core; gate: Gate }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}

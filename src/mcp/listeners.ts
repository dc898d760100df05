import type { Access } from "../access/access.ts";
import type { Gate } from "../operations/gate.ts";
import type { Core } from "../platform/core.ts";

export class McpListeners {
  constructor(readonly parts: { core: Core; access: Access; gate: Gate }) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {}
}

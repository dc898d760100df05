import type { Core } from "../platform/core.ts";

export class Speech {
  constructor(readonly core: Core) {}

  async close(): Promise<void> {}
}

import type { Client } from "../contract/access.ts";
import { localIso } from "../contract/dates.ts";
import type { Core } from "../platform/core.ts";
import { Approvals } from "./approvals.ts";
import { BulkGuard } from "./bulk-guard.ts";
import { type ClientRecord, Clients } from "./clients.ts";
import { RateLimits } from "./rate-limits.ts";

// Longer than the longest poll and the pause after it.
const LISTENING_MS = 30_000;

/** Who may call, and what each has used. It outlives any one connection. */
export class Access {
  readonly clients: Clients;
  readonly approvals: Approvals;
  readonly rateLimits = new RateLimits();
  readonly bulkGuard = new BulkGuard();
  readonly #listening = new Map<string, NodeJS.Timeout>();

  constructor(private readonly core: Core) {
    this.clients = new Clients(core);
    this.approvals = new Approvals(core.events);
  }

  noteListening(clientId: string): void {
    if (this.#listening.get(clientId)?.refresh()) return;
    const announce = (): void => this.core.events.emit({ type: "changed", topic: "clients" });
    const timer = setTimeout(() => {
      this.#listening.delete(clientId);
      announce();
    }, LISTENING_MS);
    this.#listening.set(clientId, timer.unref());
    announce();
  }

  describe(record: ClientRecord): Client {
    const { id, name, host, level, scope, rateLimited, bulkGuarded, resultBudgetBytes, createdAtMs, lastUsedAtMs } =
      record;
    return {
      ...{ id, name, host, level, scope, rateLimited, bulkGuarded, resultBudgetBytes },
      createdAt: localIso(createdAtMs),
      lastUsedAt: lastUsedAtMs === undefined ? undefined : localIso(lastUsedAtMs),
      listening: this.#listening.has(id),
    };
  }
}

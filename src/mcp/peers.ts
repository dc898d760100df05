import type { Clients } from "../access/clients.ts";
import type { Gate } from "../operations/gate.ts";
import type { Events } from "../platform/events.ts";
import { ChangeFeed } from "./change-feed.ts";
import type { Peer } from "./peer.ts";

/** The clients that have connected since the app started. */
export class Peers {
  readonly #peers = new Map<string, Peer>();

  constructor(
    readonly clients: Clients,
    private readonly gate: Gate,
    private readonly events: Events,
  ) {}

  get(clientId: string): Peer {
    const known = this.#peers.get(clientId);
    if (known) return known;
    const feed = new ChangeFeed(clientId, this.gate, this.events);
    const peer = { caller: { clientId }, gate: this.gate, feed, revoked: this.clients.revocation(clientId) };
    this.#peers.set(clientId, peer);
    peer.revoked.addEventListener("abort", () => this.#peers.delete(clientId));
    return peer;
  }
}

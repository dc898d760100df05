import { limits } from "../contract/limits.ts";
import type { Gate } from "../operations/gate.ts";
import type { Events } from "../platform/events.ts";
import { LIVE_URI, SESSIONS_URI, sessionUri } from "./resource-names.ts";

// Lets waiting polls be answered first, and folds a burst of events into one.
const GATHER_MS = 50;
// A host that reads again at each notification then stays within its rate limit.
const REST_MS = limits.minPollIntervalSeconds * 1000;

/** The resources that changed. `SESSIONS_URI` among them means that the list of resources did too. */
export type OnChange = (uris: Set<string>) => void;

/** Tells one client's connections of changes to what that client may see, and of nothing else. */
export class ChangeFeed {
  readonly #listeners = new Set<OnChange>();
  /** Titles of the sessions that the client may know of, so that it also hears when one goes. */
  readonly #known = new Map<string, string | undefined>();
  #touched = new Set<string>();
  #live: { sessionId: string; mark: string } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #unsubscribe: (() => void) | undefined;

  constructor(
    private readonly clientId: string,
    private readonly gate: Gate,
    private readonly events: Events,
  ) {}

  /** Returns the function that ends the subscription. */
  subscribe(listener: OnChange): () => void {
    this.#listeners.add(listener);
    this.#unsubscribe ??= this.events.subscribe((event) => {
      if (event.type !== "session" && event.type !== "segments") return;
      this.#touched.add(event.sessionId);
      this.#schedule(GATHER_MS);
    });
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    };
  }

  noteShown(sessionId: string, title?: string): void {
    this.#known.set(sessionId, title ?? this.#known.get(sessionId));
  }

  #schedule(delayMs: number): void {
    this.#timer ??= setTimeout(async () => {
      const uris = await this.#changes().catch(() => new Set<string>());
      this.#timer = undefined;
      if (uris.size > 0) for (const listener of this.#listeners) listener(uris);
      if (uris.size > 0 || this.#touched.size > 0) this.#schedule(uris.size > 0 ? REST_MS : GATHER_MS);
    }, delayMs).unref();
  }

  async #changes(): Promise<Set<string>> {
    const uris = new Set<string>();
    const sessionIds = [...this.#touched];
    if (sessionIds.length === 0) return uris;
    this.#touched = new Set();
    const view = await this.gate.call("owner", "get_client_view", { clientId: this.clientId, sessionIds });
    if (!view.mayRead) return uris;

    const visible = new Map(view.sessions.map((session) => [session.sessionId, session]));
    for (const sessionId of sessionIds) {
      const session = visible.get(sessionId);
      if (!session && !this.#known.has(sessionId)) continue;
      uris.add(sessionUri(sessionId));
      if (!session || session.title !== this.#known.get(sessionId)) uris.add(SESSIONS_URI);
      if (session) this.#known.set(sessionId, session.title);
      else this.#known.delete(sessionId);

      const mark = session?.liveMark;
      const liveMarkBefore = this.#live?.sessionId === sessionId ? this.#live.mark : undefined;
      if (mark === liveMarkBefore) continue;
      uris.add(LIVE_URI);
      this.#live = mark === undefined ? undefined : { sessionId, mark };
    }
    return uris;
  }
}

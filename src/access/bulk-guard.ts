import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";

const WINDOW_MS = limits.bulk.windowSeconds * 1000;

interface Usage {
  /** When each session was last read, oldest first. */
  sessions: Map<string, number>;
  excerpts: { atMs: number; words: number }[];
}

/** Slows a client that tries to carry off the whole library, by reading or by searching. */
export class BulkGuard {
  readonly #usage = new Map<string, Usage>();

  constructor(private readonly nowMs: () => number = () => performance.now()) {}

  countSession(clientId: string, sessionId: string): void {
    const { sessions } = this.#recent(clientId);
    if (!sessions.delete(sessionId) && sessions.size >= limits.bulk.sessions) {
      this.#refuse(`text from ${limits.bulk.sessions} sessions`, Math.min(...sessions.values()));
    }
    sessions.set(sessionId, this.nowMs());
  }

  countExcerpts(clientId: string, words: number): void {
    const { excerpts } = this.#recent(clientId);
    if (words === 0) return;
    if (excerpts.reduce((sum, excerpt) => sum + excerpt.words, 0) >= limits.bulk.excerptWords) {
      this.#refuse(`${limits.bulk.excerptWords} words of search excerpts`, excerpts[0].atMs);
    }
    excerpts.push({ atMs: this.nowMs(), words });
  }

  #recent(clientId: string): Usage {
    const { sessions = [], excerpts = [] } = this.#usage.get(clientId) ?? {};
    const oldestMs = this.nowMs() - WINDOW_MS;
    const usage = {
      sessions: new Map([...sessions].filter(([, atMs]) => atMs > oldestMs)),
      excerpts: excerpts.filter(({ atMs }) => atMs > oldestMs),
    };
    this.#usage.set(clientId, usage);
    return usage;
  }

  #refuse(what: string, oldestMs: number): never {
    const seconds = Math.ceil((oldestMs + WINDOW_MS - this.nowMs()) / 1000);
    throw new ProductError(
      "bulk_limit",
      `This client has read ${what} in ${WINDOW_MS / 60_000} minutes. Try again in ${seconds} seconds, or ask the owner to lift the bulk guard.`,
      seconds,
    );
  }
}

import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import type { Pass } from "../../contract/page-access.ts";
import { hashToken } from "../../platform/token.ts";

const LINK_LIFE_MS = 5 * 60_000;
const MAX_OPEN_LINKS = 100;

export const newSecret = (): string => randomBytes(32).toString("hex");

export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(given)), Buffer.from(hashToken(expected)));
}

/** Links and passes. They live in memory only, so whatever a browser writes to disk dies with this run of the app. */
export class Passes {
  readonly #runKey = newSecret();
  readonly #linkDeadlinesMs = new Map<string, number>();

  newLinkCode(): string {
    const code = newSecret();
    this.#linkDeadlinesMs.set(hashToken(code), Date.now() + LINK_LIFE_MS);
    const [oldest] = this.#linkDeadlinesMs.keys();
    if (this.#linkDeadlinesMs.size > MAX_OPEN_LINKS) this.#linkDeadlinesMs.delete(oldest);
    return code;
  }

  spendLinkCode(code: string): boolean {
    const deadlineMs = this.#linkDeadlinesMs.get(hashToken(code)) ?? 0;
    this.#linkDeadlinesMs.delete(hashToken(code));
    return Date.now() < deadlineMs;
  }

  /** Every port of 127.0.0.1 sees the cookie, so it only names the browser. The pass stays with this origin. */
  passFor(cookie: string): Pass {
    const sign = (use: keyof Pass): string =>
      createHmac("sha256", this.#runKey).update(`${use} ${cookie}`).digest("hex");
    return { token: sign("token"), urlKey: sign("urlKey") };
  }

  admits(use: keyof Pass, cookie: string | undefined, given: string | undefined): boolean {
    return cookie !== undefined && given !== undefined && isSameSecret(given, this.passFor(cookie)[use]);
  }
}

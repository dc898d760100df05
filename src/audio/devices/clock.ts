import { uptime } from "node:os";

// Below this, a difference between the two clocks is rounding.
const SHORTEST_SLEEP_MS = 1000;

/** Milliseconds that go on while the computer sleeps, and take no notice when the date is set. */
export class SteadyClock {
  #sleptMs = 0;
  #uptimeLeadMs = uptime() * 1000 - performance.now();

  now(): number {
    return performance.now() + this.#sleptMs;
  }

  /** On Linux the monotonic clock stands still in sleep, while the uptime does not. Elsewhere it runs by itself. */
  noticeSleep(): void {
    if (process.platform !== "linux") return;
    const leadMs = uptime() * 1000 - performance.now();
    if (leadMs - this.#uptimeLeadMs < SHORTEST_SLEEP_MS) return;
    this.#sleptMs += leadMs - this.#uptimeLeadMs;
    this.#uptimeLeadMs = leadMs;
  }
}

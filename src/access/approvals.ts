import { randomBytes } from "node:crypto";
import type { Approval } from "../contract/access.ts";
import { localIso } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import type { Events } from "../platform/events.ts";

/** Destructive calls that wait for the owner. */
export class Approvals {
  readonly #pending = new Map<string, { approval: Approval; settle(refusal?: string): void }>();

  constructor(private readonly events: Events) {}

  list(): Approval[] {
    return [...this.#pending.values()].map(({ approval }) => approval);
  }

  /** Resolves only when the owner allows this one call in time, while the caller still waits. */
  ask(request: Omit<Approval, "id" | "expiresAt">, callerLeft: AbortSignal): Promise<void> {
    const id = randomBytes(4).toString("hex");
    const waitMs = limits.approvalSeconds * 1000;
    return new Promise((resolve, reject) => {
      const settle = (refusal?: string): void => {
        clearTimeout(timer);
        callerLeft.removeEventListener("abort", onLeft);
        this.#pending.delete(id);
        this.events.emit({ type: "changed", topic: "approvals" });
        if (refusal)
          reject(
            new ProductError("approval_denied", `${refusal} Nothing was changed. Ask the user before trying again.`),
          );
        else resolve();
      };
      const onLeft = (): void => settle("The call ended before the owner answered.");
      const timer = setTimeout(
        settle,
        waitMs,
        `The owner did not answer in parrotscribe within ${limits.approvalSeconds} seconds.`,
      );
      if (callerLeft.aborted) return onLeft();
      callerLeft.addEventListener("abort", onLeft);
      this.#pending.set(id, { approval: { id, ...request, expiresAt: localIso(Date.now() + waitMs) }, settle });
      this.events.emit({ type: "changed", topic: "approvals" });
      this.events.emit({
        type: "notice",
        message: `An AI app asks for approval: ${request.action}. Answer on the page, or run: parrotscribe approvals list`,
      });
    });
  }

  answer(id: string, allow: boolean): void {
    const pending = this.#pending.get(id);
    if (!pending) {
      throw new ProductError(
        "not_found",
        "That request is no longer waiting. Run `parrotscribe approvals list` to see what is.",
      );
    }
    pending.settle(allow ? undefined : "The owner denied this.");
  }
}

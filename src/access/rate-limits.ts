import { RateLimiterMemory, type RateLimiterRes } from "rate-limiter-flexible";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import type { OperationClass } from "../contract/operation.ts";

type Bucket = keyof typeof limits.callsPerMinute;

function bucketOf(tool: string, operationClass: OperationClass): Bucket {
  if (tool === "get_status" || tool === "live_transcript") return tool;
  return operationClass === "read" ? "read" : "mutate";
}

/** Counts each client's calls over all its connections. */
export class RateLimits {
  readonly #limiters = Object.fromEntries(
    Object.entries(limits.callsPerMinute).map(([bucket, points]) => [
      bucket,
      new RateLimiterMemory({ points, duration: 60 }),
    ]),
  );

  async count(clientId: string, tool: string, operationClass: OperationClass): Promise<void> {
    const bucket = bucketOf(tool, operationClass);
    await this.#limiters[bucket].consume(clientId).catch(({ msBeforeNext }: RateLimiterRes) => {
      const seconds = Math.min(60, Math.max(1, Math.ceil(msBeforeNext / 1000)));
      const message = `The limit is ${limits.callsPerMinute[bucket]} such calls a minute. Try again in ${seconds} seconds.`;
      throw new ProductError("rate_limited", message, seconds);
    });
  }
}

import { Worker } from "node:worker_threads";
import { entryPath } from "../../platform/installation.ts";
import { releaseFreedMemory } from "../../platform/release-memory.ts";
import { Turns } from "../../platform/turns.ts";
import type { EngineFiles } from "./engine.ts";
import type { Reply, Request } from "./thread-messages.ts";

/** An idle thread ends, and gives back its memory. One search is usually followed by more. */
const LINGER_MS = { search: 60_000, upkeep: 3000 };

/** The search thread, started when needed. It gets one request at a time, so a waiting one can still be dropped. */
export class SearchThread {
  #worker: Worker | undefined;
  #awaited: { resolve(reply: Reply): void; reject(error: unknown): void } | undefined;
  readonly turns = new Turns();
  #idleTimer: NodeJS.Timeout | undefined;
  #keepUntilMs = 0;

  constructor(private readonly files: EngineFiles) {}

  /** `request` is called when the turn has come, and may throw to give it up. */
  ask(request: () => Exclude<Request, "close">): Promise<Reply> {
    return this.turns.take(async () => {
      const message = request();
      clearTimeout(this.#idleTimer);
      this.#worker ??= this.#start();
      this.#worker.postMessage(message);
      try {
        return await new Promise<Reply>((resolve, reject) => {
          this.#awaited = { resolve, reject };
        });
      } finally {
        const isSearch = message.method === "sessions" || message.method === "passages";
        const nowMs = performance.now();
        this.#keepUntilMs = Math.max(this.#keepUntilMs, nowMs + LINGER_MS[isSearch ? "search" : "upkeep"]);
        this.#idleTimer = setTimeout(() => this.stop().then(releaseFreedMemory), this.#keepUntilMs - nowMs).unref();
      }
    });
  }

  /** Waits for the request under way: ending a thread in the middle of a native call can crash the process. */
  stop(): Promise<void> {
    return this.turns.take(async () => {
      clearTimeout(this.#idleTimer);
      const worker = this.#worker;
      worker?.postMessage("close" satisfies Request);
      if (worker) await new Promise((resolve) => worker.once("exit", resolve));
    });
  }

  #start(): Worker {
    let failure: unknown = new Error("The search thread ended");
    return new Worker(entryPath("search"), { workerData: this.files, resourceLimits: { maxYoungGenerationSizeMb: 8 } })
      .on("message", (reply: Reply) => this.#awaited?.resolve(reply))
      .on("error", (error) => {
        failure = error;
      })
      .on("exit", () => {
        this.#worker = undefined;
        this.#awaited?.reject(failure);
      });
  }
}

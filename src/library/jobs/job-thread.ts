import { Worker } from "node:worker_threads";
import { type ErrorBody, ProductError } from "../../contract/errors.ts";
import type { Progress } from "../../contract/progress.ts";
import { entryPath } from "../../platform/installation.ts";
import type { Job } from "./job.ts";
import type { jobs } from "./library-jobs.entry.ts";

type Jobs = { [Name in keyof typeof jobs]: Awaited<ReturnType<(typeof jobs)[Name]>> };
export type JobRequest = { name: keyof Jobs; input: unknown } | "abort";
export type JobReply =
  { progress: Progress } | { result: unknown } | { refusal: ErrorBody } | { error: Error; code: string | undefined };

const HEAP_MB = 1536;

/** Runs slow work away from the thread that serves live polls, one job at a time. */
export class JobThread {
  #worker: Worker | undefined;

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    { signal, onProgress }: Job,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    signal.throwIfAborted();
    this.#worker ??= new Worker(entryPath("library-jobs"), { resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
    const worker = this.#worker;
    // A job ends itself, so that it can close and remove its files.
    const abort = (): void => worker.postMessage("abort" satisfies JobRequest);
    signal.addEventListener("abort", abort);
    let reply: JobReply;
    let onExit = (): void => {};
    try {
      reply = await new Promise<JobReply>((resolve, reject) => {
        worker.on("message", (message: JobReply) =>
          "progress" in message ? onProgress(message.progress) : resolve(message),
        );
        onExit = () => reject(signal.reason ?? new Error("The job's thread ended"));
        worker
          .on("exit", onExit)
          .on("error", reject)
          .postMessage({ name, input } satisfies JobRequest);
      });
    } catch (error) {
      this.#worker = undefined;
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new ProductError("invalid_arguments", `This takes over ${HEAP_MB} MB of memory to read. Split it up.`);
    } finally {
      signal.removeEventListener("abort", abort);
      worker.off("exit", onExit).removeAllListeners("message").removeAllListeners("error");
    }
    if ("result" in reply) return reply.result as Awaited<ReturnType<Jobs[Name]>>;
    signal.throwIfAborted();
    if ("refusal" in reply) throw ProductError.from(reply.refusal);
    throw "error" in reply && Object.assign(reply.error, { code: reply.code });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }
}

export async function withJobThread<Result>(use: (thread: JobThread) => Promise<Result>): Promise<Result> {
  const thread = new JobThread();
  try {
    return await use(thread);
  } finally {
    await thread.close();
  }
}

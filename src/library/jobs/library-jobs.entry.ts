import { parentPort } from "node:worker_threads";
import { ProductError } from "../../contract/errors.ts";
import type { Job } from "./job.ts";
import type { JobReply, JobRequest } from "./job-thread.ts";

/** Each loads only what it needs. */
export const jobs = {
  parseTranscript: async () => (await import("../import/parse-job.ts")).parseTranscript,
  writeBackup: async () => (await import("../backup/write-job.ts")).writeBackup,
  unpackBackup: async () => (await import("../backup/unpack-job.ts")).unpackBackup,
  checkDatabase: async () => (await import("../doctor/check-jobs.ts")).checkDatabase,
  checkAudio: async () => (await import("../doctor/check-jobs.ts")).checkAudio,
  salvage: async () => (await import("../doctor/salvage-job.ts")).salvage,
};

const send = (reply: JobReply): void => parentPort?.postMessage(reply);
let running = new AbortController();

parentPort?.on("message", async (request: JobRequest) => {
  if (request === "abort") return running.abort();
  running = new AbortController();
  const job: Job = { signal: running.signal, onProgress: (progress) => send({ progress }) };
  try {
    const run: (input: never, job: Job) => unknown = await jobs[request.name]();
    send({ result: await run(request.input as never, job) });
  } catch (error) {
    if (error instanceof ProductError) return send({ refusal: error.toJSON() });
    // Only a plain error crosses threads, and without its code.
    const { message, stack, code } = error as NodeJS.ErrnoException;
    send({ error: Object.assign(new Error(message), { stack }), code });
  }
});

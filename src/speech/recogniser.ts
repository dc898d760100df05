import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { entryPath } from "../platform/installation.ts";
import type { Command, EngineSpec, JobReport, Report } from "./child/protocol.ts";

/** With more threads than cores, a lane's next step often wakes on the busy core while the other one idles. */
const THREAD_POOL_SIZE = Math.min(12, Math.max(2, availableParallelism()));
/** Without a fixed limit, glibc keeps large freed blocks for each thread, and memory grows in steps for hours. */
const LARGE_BLOCK_BYTES = 256 * 1024;

/** The child process has ended. */
export class Crash extends Error {}

/** A child process with one model loaded, as the app sees it. */
export class Recogniser {
  /** Known once the model has loaded. */
  backend?: string;
  hasEnded = false;
  /** Resolves with the cause when the process has ended. */
  readonly ended: Promise<Crash>;
  private readonly child: ChildProcess;
  private readonly jobs = new Map<number, (report: JobReport) => void>();
  private lastJobId = 0;
  private problem?: string;

  constructor(
    readonly spec: EngineSpec,
    afterCrash = false,
  ) {
    const { PARROTSCRIBE_PASSPHRASE: _, ...env } = process.env;
    this.child = fork(entryPath("recogniser"), {
      env: { ...env, UV_THREADPOOL_SIZE: String(THREAD_POOL_SIZE), MALLOC_MMAP_THRESHOLD_: String(LARGE_BLOCK_BYTES) },
      execArgv: [],
      serialization: "advanced",
      // Native libraries may print what they hear.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      windowsHide: true,
    } as ForkOptions);
    this.ended = new Promise((resolve) => {
      const end = (cause: unknown) => {
        this.hasEnded = true;
        resolve(new Crash(this.problem ?? `the recogniser stopped (${cause})`));
      };
      this.child.on("close", (code, signal) => end(signal ?? code));
      this.child.on("error", (error: NodeJS.ErrnoException) => end(error.code));
    });
    this.child.on("message", (report: Report) => {
      if (report.type === "loaded") this.backend = report.backend;
      else if (report.type === "unloadable") this.problem = report.reason;
      else this.jobs.get(report.jobId)?.(report);
    });
    this.send({ type: "load", spec, afterCrash });
  }

  /** A command that meets a dead process is dropped: `ended` tells of that. */
  send(command: Command): void {
    this.child.send(command, () => {});
  }

  /** Gives the id of a new job, whose reports go to `listener` until it is dropped. */
  addJob(listener: (report: JobReport) => void): number {
    this.jobs.set(++this.lastJobId, listener);
    return this.lastJobId;
  }

  dropJob(jobId: number): void {
    this.jobs.delete(jobId);
    this.send({ type: "cancel", jobId });
  }

  async close(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.ended;
  }
}

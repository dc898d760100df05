import type { Clip, Engine, Recognition } from "./engine.ts";

/** Most urgent first. Anything but live work is interrupted for it. */
export const urgency = { live: 0, draft: 1, file: 2 } as const;

export interface Ticket {
  urgency: number;
  /** Among equally urgent work the earliest speech goes first, whatever its source. */
  startMs: number;
  signal: AbortSignal;
  /** Awaited before the work begins, but only while the scheduler is wary. */
  announce(): Promise<void>;
}

interface Task extends Ticket {
  job: Clip | (() => Promise<unknown>);
  failures: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Lane {
  tasks: Task[];
  interrupt: AbortController;
}

const MOST_FAILURES = 3;
const lengthOf = (task: Task): number => (task.job as Clip).samples.length;
const isClip = (task: Task): boolean => typeof task.job !== "function";

/** Shares the engine's lanes among all jobs, and batches the clips that wait. */
export class Scheduler {
  /** While this many more clips remain, work runs alone and is announced, to find what caused a crash. */
  waryClips = 0;
  /** Whether a lane must stay free for a recording. */
  isLive = false;
  private queue: Task[] = [];
  private readonly busy = new Set<Lane>();

  constructor(
    private readonly engine: Engine,
    /** Wraps each piece of work, so that one that hangs is noticed. */
    private readonly watch: <Result>(work: Promise<Result>) => Promise<Result> = (work) => work,
  ) {}

  get isIdle(): boolean {
    return this.busy.size + this.queue.length === 0;
  }

  recognise(ticket: Ticket, clip: Clip): Promise<Recognition> {
    return this.add(ticket, clip) as Promise<Recognition>;
  }

  /** For other work that needs a core. */
  run<Result>(ticket: Ticket, work: () => Promise<Result>): Promise<Result> {
    return this.add(ticket, work) as Promise<Result>;
  }

  private add(ticket: Ticket, job: Task["job"]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.queue.push({ ...ticket, job, failures: 0, resolve, reject });
      this.dispatchSoon();
    });
  }

  /** Not at once, so that clips which are found together share a batch. */
  private dispatchSoon(): void {
    setImmediate(() => this.dispatch());
  }

  private dispatch(): void {
    for (const task of this.queue) if (task.signal.aborted) task.reject(task.signal.reason);
    this.queue = this.queue
      .filter((task) => !task.signal.aborted)
      .sort((a, b) => a.urgency - b.urgency || Number(isClip(a)) - Number(isClip(b)) || a.startMs - b.startMs);
    const lanes = this.waryClips > 0 ? 1 : this.engine.lanes;
    while (this.queue.length > 0) {
      const isUrgent = this.queue[0].urgency === urgency.live;
      const background = [...this.busy].filter((lane) => lane.tasks[0].urgency !== urgency.live);
      if (this.busy.size >= lanes) {
        if (isUrgent) background[0]?.interrupt.abort();
        return;
      }
      if (!isUrgent && this.isLive && background.length >= Math.max(1, lanes - 1)) return;
      void this.work({
        tasks: this.takeBatch(isUrgent ? lanes - this.busy.size : lanes),
        interrupt: new AbortController(),
      });
    }
  }

  /** Leaves equal shares for the other `lanes`, so that none is idle at the end of a file. */
  private takeBatch(lanes: number): Task[] {
    const [first] = this.queue;
    const isBatchable = (task: Task) => isClip(task) && task.failures === 0 && task.urgency === first.urgency;
    const alike = this.waryClips === 0 && isBatchable(first) ? this.queue.filter(isBatchable) : [first];
    // A long batch of a file would hold up the recording's drafts.
    const most = this.isLive && first.urgency === urgency.file ? 1 : this.engine.batchSize;
    // A batch takes as many steps as its longest text. The earliest clip is always in it, so none waits for ever.
    const misfit = (task: Task) => Math.abs(lengthOf(task) - lengthOf(first));
    if (first.urgency === urgency.file && alike.length > 1) alike.sort((a, b) => misfit(a) - misfit(b));
    const batch = alike.slice(0, Math.min(most, Math.ceil(alike.length / lanes)));
    this.queue = this.queue.filter((task) => !batch.includes(task));
    return batch;
  }

  private async work(lane: Lane): Promise<void> {
    const { tasks, interrupt } = lane;
    const [{ job, announce }] = tasks;
    const stopIfUnwanted = () => tasks.every((task) => task.signal.aborted) && interrupt.abort();
    const signals = new Set(tasks.map((task) => task.signal));
    for (const signal of signals) signal.addEventListener("abort", stopIfUnwanted);
    this.busy.add(lane);
    try {
      if (this.waryClips > 0) await announce();
      const clips = tasks.map((task) => task.job as Clip);
      const results = await this.watch<unknown[]>(
        typeof job === "function" ? Promise.all([job()]) : this.engine.recognise(clips, interrupt.signal),
      );
      if (this.waryClips > 0 && isClip(tasks[0])) this.waryClips--;
      for (const [index, task] of tasks.entries()) task.resolve(results[index]);
    } catch (error) {
      for (const task of tasks) {
        const isOver = interrupt.signal.aborted ? task.urgency === urgency.draft : ++task.failures >= MOST_FAILURES;
        if (isOver) task.reject(error);
        else this.queue.push(task);
      }
    } finally {
      for (const signal of signals) signal.removeEventListener("abort", stopIfUnwanted);
      this.busy.delete(lane);
      this.dispatchSoon();
    }
  }
}

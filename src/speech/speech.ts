import { setMaxListeners } from "node:events";
import { ProductError } from "../contract/errors.ts";
import type { OnProgress, Progress } from "../contract/progress.ts";
import type { Core } from "../platform/core.ts";
import { explain } from "../platform/failures.ts";
import { catalogue } from "./models/catalogue.ts";
import { downloadModelFile } from "./models/download.ts";
import { isInstalled, uninstall } from "./models/install.ts";
import type { Model } from "./models/locate.ts";
import { type Choice, ModelShelf, type Wish } from "./models/model-shelf.ts";
import { RecogniserPool } from "./recogniser-pool.ts";
import { SpeakerModelSupply } from "./speakers/supply.ts";
import { supervise } from "./supervise.ts";
import type { TranscriptionJob } from "./transcription.ts";

export interface SpeechStatus {
  model: string;
  state: "missing" | "downloading" | "ready" | "error";
  /** Why another model or device than the best one is in use. */
  note?: string;
  /** With the state `error`: the cause and the remedy. */
  problem?: string;
  progress?: Progress;
  /** Such as "cpu" or "metal". Absent while the model is not loaded. */
  backend?: string;
}

interface Seen {
  status: SpeechStatus;
  installed?: Model;
}

/** Another app may change the shared cache. */
const LOOK_AGAIN_MS = 5000;
/** A slow network must not hold up a recording's words for the sake of its labels. */
const SPEAKER_WAIT_MS = { live: 8000, file: 60_000 };
const GPU_NOTE = "The GPU failed, so the CPU is used until parrotscribe restarts.";

/** Waits for `work`, but leaves it running when the signal aborts. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Speech recognition as the rest of the app sees it. The work itself happens in child processes. */
export class Speech {
  readonly speakerModels: SpeakerModelSupply;
  private readonly closing = new AbortController();
  private readonly shelf: ModelShelf;
  private readonly pool: RecogniserPool;
  /** Why each model that was last asked for could not be had. */
  private readonly problems = new Map<string, string>();
  private seen?: Seen & { atMs: number };

  constructor(private readonly core: Core) {
    core.events.subscribe((event) => {
      if (event.type === "changed") this.seen = undefined;
    });
    setMaxListeners(0, this.closing.signal);
    this.shelf = new ModelShelf(core, this.closing.signal);
    this.pool = new RecogniserPool(core);
    this.speakerModels = new SpeakerModelSupply(core, ({ repo, path }) =>
      downloadModelFile(core.home.cache, { repository: repo, file: path }, { signal: this.closing.signal }),
    );
  }

  /** Cheap, because every live poll asks. */
  status(): SpeechStatus {
    if (!this.seen || performance.now() - this.seen.atMs > LOOK_AGAIN_MS) {
      this.seen = { ...this.look(), atMs: performance.now() };
    }
    const { status, installed } = this.seen;
    return { ...status, backend: installed && this.pool.backendOf(installed) };
  }

  private look(): Seen {
    try {
      const { model, note = this.pool.hasGpuFailed ? GPU_NOTE : undefined } = this.shelf.choose();
      const known = { model: model.name, note };
      if (isInstalled(model)) return { status: { ...known, state: "ready" }, installed: model };
      if (this.shelf.isBusy) return { status: { ...known, state: "downloading", progress: this.shelf.progress } };
      const problem = this.problems.get(this.shelf.nameFor({}));
      return { status: { ...known, state: problem ? "error" : "missing", problem } };
    } catch (error) {
      return { status: { model: this.shelf.nameFor({}), state: "error", problem: explain(error).message } };
    }
  }

  models() {
    return catalogue.map(({ name, description, downloadBytes }) => {
      return { name, description, downloadBytes, downloaded: isInstalled(this.shelf.locate(name)) };
    });
  }

  /** Downloads, converts and proves a model, by default the one in use. Quick and offline when that is done. */
  async prepare(onProgress?: OnProgress, model?: string): Promise<{ model: string; note?: string }> {
    const [choice] = await Promise.all([this.provide({ model }, onProgress), this.speakerModels.ready()]);
    return { model: choice.model.name, note: choice.note };
  }

  /** Starts loading the model in use, if it is installed, so that the first words come sooner. */
  warm(): void {
    if (this.closing.signal.aborted || this.status().state !== "ready") return;
    this.provide({})
      .then(({ model }) => this.pool.use(model, false, async (start) => this.closing.signal.aborted || start()))
      .catch(() => {});
  }

  /** Resolves when every track is settled to its end. Rejects with the signal's reason when that aborts. */
  async transcribe(job: TranscriptionJob): Promise<void> {
    const stop = new AbortController();
    for (const signal of [job.signal, this.closing.signal]) {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => stop.abort(signal.reason), { signal: stop.signal });
    }
    try {
      void this.speakerModels.ready();
      const { model } = await unlessAborted(this.provide(job), stop.signal);
      const patience = AbortSignal.timeout(SPEAKER_WAIT_MS[job.mode]);
      const speakerFiles = await unlessAborted(this.speakerModels.ready(patience), stop.signal);
      await this.pool.use(model, job.mode === "live", (recogniser) =>
        supervise({ ...job, signal: stop.signal }, recogniser, speakerFiles),
      );
    } finally {
      stop.abort();
    }
  }

  async remove(name: string): Promise<void> {
    const model = this.shelf.locate(name);
    if (this.shelf.isInstalling(model) || !(await this.pool.unload(model))) {
      throw new ProductError("invalid_arguments", `${model.name} is in use. Remove it when that work has ended.`);
    }
    await uninstall(this.core.home.cache, model);
    this.core.events.emit({ type: "changed", topic: "models" });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.pool.close();
  }

  private async provide(wish: Wish, onProgress?: OnProgress): Promise<Choice> {
    const name = this.shelf.nameFor(wish);
    this.problems.delete(name);
    try {
      return await this.shelf.provide(wish, onProgress);
    } catch (error) {
      this.closing.signal.throwIfAborted();
      const problem = explain(error);
      if (name === this.shelf.nameFor({})) this.problems.set(name, problem.message);
      this.core.events.emit({ type: "changed", topic: "status" });
      throw problem;
    }
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { peakOf, SAMPLES_PER_MS } from "../../contract/audio.ts";
import { log, logBug } from "../../platform/log.ts";
import type { LiveSource, SourceReport } from "../capture.ts";
import type { WorkerNews, WorkerRequest } from "./protocol.ts";
import { lostProblem, silentProblem, standInProblem } from "./remedies.ts";
import { TICK_MS } from "./time-line.ts";
import { startWorker, type Worker } from "./worker.ts";

const LOST_AFTER_MS = 2000;
const SILENT_AFTER_MS = 3000;
const HUNG_AFTER_MS = 10_000;
const RESTART_PAUSE_MS = 500;

/** One source's worker, kept alive, and what its output says of the source's health. */
export class DeviceSource {
  news: WorkerNews | undefined;
  hasFlowed = false;
  readonly #supervising: Promise<void>;
  readonly #closing = new AbortController();
  #worker: Worker | undefined;
  #device: { device: string; isStandIn: boolean } | undefined;
  #hasSounded = false;
  #zerosMs = 0;
  // These two count ticks, so that a suspended app does not blame its devices.
  #withoutAudioMs = 0;
  #withoutSignMs = 0;

  constructor(
    readonly source: LiveSource,
    readonly wanted: string,
    private readonly onAudio: (samples: Int16Array) => void,
  ) {
    this.#supervising = this.#supervise().catch(() => {});
  }

  get report(): SourceReport {
    const { source, news } = this;
    if (news?.kind === "unavailable") return { health: "unavailable", problem: news.problem, isUrgent: true };
    if (this.#withoutAudioMs >= LOST_AFTER_MS || (!this.hasFlowed && news?.kind === "lost")) {
      return {
        health: "lost",
        problem: (news?.kind === "lost" && news.problem) || lostProblem[source],
        isUrgent: true,
      };
    }
    const { device, isStandIn } = this.#device ?? {};
    // A real microphone always has some noise. System audio is silent whenever nothing plays.
    if (this.#zerosMs >= SILENT_AFTER_MS && (source === "M" || !this.#hasSounded)) {
      // Some microphones cut out their own noise between words, so one that has worked is worth no interruption.
      const isUrgent = !this.#hasSounded && (source === "M" || process.platform === "darwin");
      return { health: "silent", device, problem: silentProblem[source], isUrgent };
    }
    return { health: "ok", device, problem: isStandIn ? standInProblem[source] : undefined, isUrgent: isStandIn };
  }

  tick(): void {
    this.#withoutAudioMs += TICK_MS;
    this.#withoutSignMs += TICK_MS;
    if (this.#withoutSignMs >= HUNG_AFTER_MS) this.#worker?.kill();
  }

  /** Resolves when the device is let go and its last audio has been passed on. */
  close(): Promise<void> {
    this.#closing.abort();
    this.#worker?.kill();
    return this.#supervising;
  }

  async #supervise(): Promise<void> {
    const { source, wanted } = this;
    for (let orDefault = false; this.news?.kind !== "unavailable"; orDefault = true) {
      if (orDefault) log("capture_restarted", { source });
      this.#withoutSignMs = 0;
      await this.#runWorker({ task: "capture", source, wanted, orDefault }).catch(logBug);
      await sleep(RESTART_PAUSE_MS, undefined, { signal: this.#closing.signal });
    }
  }

  async #runWorker(request: WorkerRequest): Promise<void> {
    this.#worker = startWorker(request, this.#note.bind(this), this.#hear.bind(this));
    await this.#worker.ended;
  }

  #note(news: WorkerNews): void {
    this.#withoutSignMs = 0;
    if (news.kind !== this.news?.kind) log("capture_news", { source: this.source, kind: news.kind });
    this.news = news;
    if (news.kind !== "opened") return;
    if (news.device !== this.#device?.device) [this.#hasSounded, this.#zerosMs] = [false, 0];
    this.#device = news;
  }

  #hear(samples: Int16Array): void {
    const hasSound = peakOf(samples) > 0;
    this.hasFlowed = true;
    this.#hasSounded ||= hasSound;
    this.#zerosMs = hasSound ? 0 : this.#zerosMs + samples.length / SAMPLES_PER_MS;
    this.#withoutAudioMs = 0;
    this.#withoutSignMs = 0;
    this.onAudio(samples);
  }
}

import type { Capture, LiveSource, SourceReport } from "../audio/capture.ts";
import { Conditioner } from "../audio/conditioner.ts";
import { ProductError } from "../contract/errors.ts";
import { type Session, updateSession } from "../library/sessions.ts";
import { explain } from "../platform/failures.ts";
import { log, logBug } from "../platform/log.ts";
import { finishTrack } from "../store/audio/tracks.ts";
import type { GrowingTrack } from "./growing-track.ts";
import { LEVELS_EVERY_MS, LevelMeter } from "./level-meter.ts";
import { announceStatus, type Parts, type Unfinished } from "./parts.ts";
import { Persistence } from "./persistence.ts";
import { type Facts, type Phase, reasonToStop } from "./state.ts";
import { Transcription } from "./transcription.ts";

const WRITE_RETRY_MS = 2000;
// A headset that keeps dropping must not fill the screen with notifications.
const REPEAT_NOTICE_MS = 5 * 60_000;

/** One recording, from its first sound until its last words are stored. */
export class Recording implements Unfinished {
  phase: Phase = "capturing";
  /** Why it stopped by itself. */
  stopReason: string | undefined;
  readonly transcription: Transcription;
  /** Resolves once its devices and files are let go, whether it was completed or cancelled. */
  readonly ended: Promise<void>;
  readonly #conditioner: Conditioner;
  readonly #meter: LevelMeter;
  readonly #stopping = new AbortController();
  readonly #captured: Promise<void>;
  readonly #transcribing: Persistence;
  readonly #noticedAtMs = new Map<string, number>();
  #sealing: Persistence | undefined;
  #writeProblem: string | undefined;
  #nextWriteMs = 0;
  #announced = "";

  constructor(
    private readonly parts: Parts,
    readonly session: Session,
    capture: Capture,
    private readonly tracks: GrowingTrack[],
    private readonly cancelled: AbortSignal,
  ) {
    this.#conditioner = new Conditioner(capture);
    this.#meter = new LevelMeter(parts.core.events);
    const onAdvance = (): void => this.#transcribing.noteProgress();
    this.transcription = new Transcription(parts, session, tracks, { mode: "live", onAdvance });
    cancelled.addEventListener("abort", () => this.#stopping.abort());
    const ticker = setInterval(() => this.#tick(), LEVELS_EVERY_MS);
    this.#captured = this.#capture().finally(() => clearInterval(ticker));
    this.#transcribing = new Persistence(
      () => this.#transcribe(),
      cancelled,
      () => this.#announce(),
    );
    this.ended = this.#end();
  }

  get backlogMs(): number {
    return this.transcription.backlogMs;
  }

  get problem(): string | undefined {
    return this.#writeProblem ?? (this.#sealing?.problem ?? this.#transcribing.problem)?.message;
  }

  get isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  get facts(): Omit<Facts, "isDownloading"> {
    const sources = [this.report("M"), this.report("S")];
    return { phase: this.phase, sources, problem: this.problem, hasText: this.transcription.hasText };
  }

  report(source: LiveSource): SourceReport {
    return this.phase === "capturing" ? this.#conditioner.report(source) : { health: "off" };
  }

  setMuted(muted: boolean): void {
    this.#conditioner.isMuted = muted;
    this.#announce();
  }

  /** Resolves when the devices are let go. */
  stopCapture(): Promise<void> {
    this.#stopping.abort();
    return this.#captured;
  }

  /** Resolves when all that was captured is stored as audio. */
  async seal(): Promise<void> {
    await this.stopCapture();
    await this.#sealing?.attempt().catch((error: unknown) => {
      const consequence =
        "The recording has stopped. Its end is held in memory until it can be saved, so do not quit yet.";
      throw this.cancelled.aborted
        ? error
        : new ProductError("library_unavailable", `${consequence} ${explain(error).message}`);
    });
  }

  /** Resolves when all that was captured is stored as audio and as text. */
  async stop(): Promise<void> {
    await this.seal();
    await this.finish().catch((error: unknown) => {
      const consequence =
        "The recording has stopped and its audio is safe. It will be transcribed once this is put right:";
      throw this.cancelled.aborted
        ? error
        : new ProductError("capture_failed", `${consequence} ${explain(error).message}`);
    });
  }

  finish(): Promise<void> {
    return this.#transcribing.attempt();
  }

  async #capture(): Promise<void> {
    try {
      await this.#conditioner.run((source, samples) => this.#keep(source, samples), this.#stopping.signal);
    } catch (error) {
      const failure = explain(error);
      this.stopReason = failure.message;
      // A bad file's message holds its name.
      this.#notice(
        failure.code === "invalid_arguments"
          ? "The recording stopped early: a file could not be read."
          : failure.message,
      );
    }
    this.phase = "finishing";
    this.#sealing = new Persistence(
      () => this.#seal(),
      this.cancelled,
      () => this.#announce(),
    );
    this.#announce();
    log("recording_stopped", { byItself: this.stopReason !== undefined, lengthMs: this.transcription.lengthMs });
  }

  #keep(source: LiveSource, samples: Int16Array): void {
    this.tracks.find((track) => track.source === source)?.append(samples);
    this.#meter.add(source, samples);
    if (performance.now() >= this.#nextWriteMs && this.tracks.some((track) => track.unstoredMs > 0)) void this.#write();
  }

  async #write(): Promise<void> {
    this.#nextWriteMs = Infinity;
    try {
      for (const track of this.tracks) await track.flush();
      this.#writeProblem = undefined;
      this.#nextWriteMs = 0;
    } catch (error) {
      this.#writeProblem ??= `${explain(error).message} New audio is held in memory until then, so do not quit.`;
      this.#nextWriteMs = performance.now() + WRITE_RETRY_MS;
    }
  }

  async #seal(): Promise<void> {
    const { store } = this.parts;
    const finished = await Promise.all(this.tracks.map((track) => track.finish()));
    this.cancelled.throwIfAborted();
    store.transaction(() => {
      for (const track of finished) finishTrack(store, this.session, track);
      updateSession(store, this.session, { state: "transcribing", durationMs: this.transcription.lengthMs });
    });
    this.#writeProblem = undefined;
  }

  async #transcribe(): Promise<void> {
    await this.transcription.run(this.cancelled);
    await this.#captured;
    await this.#sealing?.ended;
    this.cancelled.throwIfAborted();
    this.transcription.complete();
    this.phase = "done";
  }

  async #end(): Promise<void> {
    await this.#captured;
    await Promise.all([this.#sealing?.ended, this.#transcribing.ended]);
    await Promise.all(this.tracks.map((track) => track.close().catch(logBug)));
    this.phase = "done";
    announceStatus(this.parts);
  }

  #tick(): void {
    this.#meter.send();
    const { lengthMs, silenceMs } = this.transcription;
    const unstoredMs = Math.max(...this.tracks.map((track) => track.unstoredMs));
    const reason = reasonToStop({ lengthMs, silenceMs, unstoredMs, ...this.parts.core.settings.current });
    if (reason && !this.isStopping) {
      this.stopReason = reason;
      this.#notice(reason);
      this.#stopping.abort();
    }
    this.#announce();
  }

  #announce(): void {
    const { facts } = this;
    const summary = JSON.stringify([facts, Math.round(this.backlogMs / 2000)]);
    if (summary === this.#announced) return;
    this.#announced = summary;
    for (const { problem, isUrgent } of facts.sources) if (problem && isUrgent) this.#notice(problem);
    if (this.#writeProblem) this.#notice(this.#writeProblem);
    // The cause may hold a path, so the notification leaves it out.
    else if (facts.problem)
      this.#notice("Transcription is held up; the audio is kept. `parrotscribe status` says why.");
    announceStatus(this.parts);
  }

  #notice(message: string): void {
    if (performance.now() - (this.#noticedAtMs.get(message) ?? -Infinity) < REPEAT_NOTICE_MS) return;
    this.#noticedAtMs.set(message, performance.now());
    this.parts.core.events.emit({ type: "notice", message });
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Capture } from "../audio/capture.ts";
import { localIso } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import { type Session, type SessionRef, sessionByKey } from "../library/sessions.ts";
import { log } from "../platform/log.ts";
import { type AudioImport, importAudio } from "./import.ts";
import { openSession } from "./new-session.ts";
import { announceStatus, type Parts, type Unfinished } from "./parts.ts";
import { Recording } from "./recording.ts";
import { Lock, Recovery, unfinishedSessions } from "./recovery.ts";
import { type AgainOptions, transcribeAgain } from "./transcribe-again.ts";

// Past this, the next start transcribes what is left.
const LAST_WORDS_MS = 5000;

export interface StartRequest {
  title?: string;
  language?: string;
  openCapture(): Promise<Capture>;
}

interface Job {
  session?: SessionRef;
  cancel: AbortController;
  ended: Promise<unknown>;
}

/** Keeps track of all work on audio: at most one recording that captures, and any that is still being transcribed. */
export class Recorder {
  /** The newest recording of this run of the app, until its last words are stored. */
  current: Recording | undefined;
  readonly unfinished = new Set<Unfinished>();
  #lastStop: Pick<Recording, "session" | "stopReason"> | undefined;
  readonly #unsubscribe: () => void;
  readonly #jobs = new Set<Job>();
  #lastStart: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(readonly parts: Parts) {
    this.#unsubscribe = parts.core.events.subscribe((event) => {
      if (event.type !== "changed" || (event.topic !== "settings" && event.topic !== "models")) return;
      // Another model may be what a held-up transcription was waiting for.
      const heldUp = [...this.unfinished].filter(({ problem }) => problem);
      if (heldUp.length === 0 || (event.topic === "models" && parts.speech.status().state !== "ready")) return;
      for (const work of heldUp) work.finish().catch(() => {});
    });
  }

  /** The newest recording of this run of the app, also after its end. */
  get newest(): Pick<Recording, "session" | "stopReason"> | undefined {
    return this.current ?? this.#lastStop;
  }

  async start(): Promise<void> {
    const { store, core } = this.parts;
    const unfinished = unfinishedSessions(store);
    if (unfinished.some(({ state }) => state === "recording")) {
      core.events.emit({
        type: "notice",
        message: "A recording was cut off when parrotscribe stopped. It is kept, and the microphone is off.",
      });
    }
    const lock = new Lock();
    for (const session of unfinished) {
      const resume = async ({ signal }: AbortController): Promise<void> => {
        const recovery = new Recovery(this.parts, session, lock, signal);
        this.unfinished.add(recovery);
        await recovery.ended;
        this.unfinished.delete(recovery);
        announceStatus(this.parts);
      };
      void this.#run(session, undefined, resume);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#unsubscribe();
    await this.#lastStart;
    const recordings = [...this.unfinished].filter((work) => work instanceof Recording);
    await Promise.allSettled(recordings.map((recording) => recording.seal()));
    const stopped = Promise.allSettled(recordings.map((recording) => recording.finish()));
    await Promise.race([stopped, sleep(LAST_WORDS_MS, undefined, { ref: false })]);
    await this.#cancel(
      [...this.#jobs],
      new ProductError("not_running", "parrotscribe is shutting down. Start it again with `parrotscribe`."),
    );
  }

  /** Answers once audio flows. Starts take turns, so two at once make one recording. */
  startRecording(request: StartRequest): Promise<{ recording: Recording; alreadyLive: boolean }> {
    const started = this.#lastStart.then(async () => {
      if (this.current?.isStopping) await this.current.stopCapture();
      if (this.current?.phase === "capturing") return { recording: this.current, alreadyLive: true };
      return { recording: await this.#begin(request), alreadyLive: false };
    });
    this.#lastStart = started.catch(() => {});
    return started;
  }

  /** Resolves when no start is under way, so that a stop cannot overtake one. */
  async settled(): Promise<void> {
    await this.#lastStart;
  }

  importAudio(request: AudioImport): Promise<Session> {
    return this.#run(undefined, request.signal, (cancel) => importAudio(this.parts, request, cancel));
  }

  async transcribeAgain(session: Session, options: AgainOptions): Promise<Session> {
    if (this.#jobsOn(session).length > 0) {
      throw new ProductError(
        "invalid_arguments",
        "The session is still being recorded or transcribed. Try again when that is done.",
      );
    }
    await this.#run(session, options.signal, ({ signal }) =>
      transcribeAgain(this.parts, session, { ...options, signal }),
    );
    return sessionByKey(this.parts.store, session.key) as Session;
  }

  /** Ends all work on a session, so that it or its audio can be deleted. */
  async release(session: SessionRef): Promise<void> {
    if (this.current?.session.key === session.key && this.current.phase === "capturing") {
      throw new ProductError("invalid_arguments", "The session is being recorded. Stop the recording first.");
    }
    await this.#cancel(
      this.#jobsOn(session),
      new ProductError("not_found", "The session or its audio was deleted before it was transcribed."),
    );
  }

  async #begin({ title, language, openCapture }: StartRequest): Promise<Recording> {
    if (this.#isClosed) throw new ProductError("library_unavailable", "The library is closing. Try again in a moment.");
    const capture = await openCapture();
    const startedAtMs = Date.now();
    title ??= `Recording ${localIso(startedAtMs).slice(0, 16).replace("T", " ")}`;
    const fields = { kind: "recording", state: "recording", title, language, startedAtMs } as const;
    const { session, tracks } = await openSession(this.parts.store, fields, capture.sources).catch(async (error) => {
      await capture.run(() => {}, AbortSignal.abort());
      throw error;
    });
    void this.#run(session, undefined, ({ signal }) =>
      this.#follow(new Recording(this.parts, session, capture, tracks, signal)),
    );
    log("recording_started", { sources: capture.sources.join("") });
    return this.current as Recording;
  }

  async #follow(recording: Recording): Promise<void> {
    this.current = recording;
    this.unfinished.add(recording);
    announceStatus(this.parts);
    await recording.ended;
    this.unfinished.delete(recording);
    if (this.current === recording) {
      this.current = undefined;
      this.#lastStop = { session: recording.session, stopReason: recording.stopReason };
    }
    announceStatus(this.parts);
  }

  async #run<Result>(
    session: SessionRef | undefined,
    signal: AbortSignal | undefined,
    work: (cancel: AbortController) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const cancel = new AbortController();
    const forward = (): void => cancel.abort(signal?.reason);
    signal?.addEventListener("abort", forward);
    const job = { session, cancel, ended: work(cancel) };
    this.#jobs.add(job);
    try {
      return await job.ended;
    } finally {
      this.#jobs.delete(job);
      signal?.removeEventListener("abort", forward);
    }
  }

  #jobsOn(session: SessionRef): Job[] {
    return [...this.#jobs].filter((job) => job.session?.key === session.key);
  }

  async #cancel(jobs: Job[], reason: ProductError): Promise<void> {
    for (const job of jobs) job.cancel.abort(reason);
    await Promise.allSettled(jobs.map((job) => job.ended));
  }
}

import { type Session, selectSessions, updateSession } from "../library/sessions.ts";
import { log } from "../platform/log.ts";
import { scanTrack } from "../store/audio/reader.ts";
import { finishTrack, tracksOf } from "../store/audio/tracks.ts";
import type { Store } from "../store/store.ts";
import { Bell } from "./bell.ts";
import { announceStatus, type Parts, type Unfinished } from "./parts.ts";
import { Persistence } from "./persistence.ts";
import { finishedTrack, Transcription } from "./transcription.ts";

/** The recordings that the last run of the app left unfinished, oldest first. */
export function unfinishedSessions(store: Store): Session[] {
  return store
    .sql<Session>(`${selectSessions} WHERE s.state != 'complete' AND s.state != 'importing' ORDER BY s.key`)
    .all();
}

/** Lets one piece of work run at a time. A week of recordings made without a model must not all be read at once. */
export class Lock {
  #isTaken = false;
  readonly #freed = new Bell();

  async take(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    while (this.#isTaken) await this.#freed.wait(signal);
    this.#isTaken = true;
    await work().finally(() => {
      this.#isTaken = false;
      this.#freed.ring();
    });
  }
}

/** Closes the tracks that a crash left open, and transcribes the rest of them. It opens no device. */
export class Recovery implements Unfinished {
  readonly ended: Promise<void>;
  readonly #work: Persistence;
  #transcription: Transcription | undefined;

  constructor(
    private readonly parts: Parts,
    readonly session: Session,
    private readonly lock: Lock,
    private readonly signal: AbortSignal,
  ) {
    log("recording_resumed", { wasCapturing: session.state === "recording" });
    this.#work = new Persistence(
      () => this.#resume(),
      signal,
      () => announceStatus(parts),
    );
    this.ended = this.#work.ended;
  }

  get backlogMs(): number {
    // Until the tracks are measured, all that is known is that something is left.
    return this.#transcription?.backlogMs ?? Math.max(1000, this.session.durationMs);
  }

  get problem(): string | undefined {
    return this.#work.problem?.message;
  }

  finish(): Promise<void> {
    return this.#work.attempt();
  }

  async #resume(): Promise<void> {
    const { parts, session, signal } = this;
    const { store } = parts;
    updateSession(store, session, { state: "transcribing" });
    for (const track of tracksOf(store, session)) {
      if (track.durationMs === null) finishTrack(store, session, await scanTrack(track));
    }
    signal.throwIfAborted();
    const tracks = tracksOf(store, session).map(finishedTrack);
    const onAdvance = (): void => this.#work.noteProgress();
    const transcription = new Transcription(parts, session, tracks, { mode: "file", onAdvance });
    this.#transcription = transcription;
    updateSession(store, session, { durationMs: Math.max(session.durationMs, transcription.lengthMs) });
    const hasRest = tracks.some(({ lengthMs, settledMs = 0 }) => lengthMs > settledMs);
    if (hasRest) await this.lock.take(signal, () => transcription.run(signal));
    transcription.complete();
  }
}

import { type Session, selectSessions, updateSession } from "../library/sessions.ts";
import { log } from "../platform/log.ts";
import { scanTrack } from "../store/audio/reader.ts";
import { finishTrack, tracksOf } from "../store/audio/tracks.ts";
import type { Store } from "../store/store.ts";
import { announceStatus, type Parts } from "./parts.ts";
import { Persistence } from "./persistence.ts";
import { finishedTrack, Transcription } from "./transcription.ts";

/** What the last run of the app left undone, oldest first. */
export function unfinishedSessions(store: Store): Session[] {
  return store.sql<Session>(`${selectSessions} WHERE s.state != 'complete' ORDER BY s.key`).all();
}

/** Closes the tracks that a crash left open, and transcribes the rest of them. It opens no device. */
export class Recovery {
  transcription: Transcription | undefined;
  readonly work: Persistence;

  constructor(
    private readonly parts: Parts,
    readonly session: Session,
    private readonly signal: AbortSignal,
  ) {
    log("recording_resumed", { wasCapturing: session.state === "recording" });
    this.work = new Persistence(
      () => this.#resume(),
      signal,
      () => announceStatus(parts),
    );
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
    this.transcription = new Transcription(parts, session, tracks, {
      mode: "file",
      onAdvance: () => this.work.noteProgress(),
    });
    updateSession(store, session, { durationMs: Math.max(session.durationMs, this.transcription.lengthMs) });
    if (tracks.length > 0) await this.transcription.run(signal);
    this.transcription.complete();
  }
}

import type { Source } from "../contract/audio.ts";
import type { AppEvent } from "../contract/events.ts";
import { appendSegments } from "../library/segments.ts";
import { type Session, updateSession } from "../library/sessions.ts";
import { readVocabulary } from "../library/vocabulary.ts";
import type { SpokenSegment, Track, TranscriptionJob } from "../speech/transcription.ts";
import { readTrack } from "../store/audio/reader.ts";
import type { StoredTrack } from "../store/audio/records.ts";
import { settleTrack } from "../store/audio/tracks.ts";
import type { Parts } from "./parts.ts";

// Hearing silence twice after a crash costs nothing, so it is not worth a write each time.
const SAVE_SILENCE_EVERY_MS = 10_000;

export interface TimedTrack extends Pick<Track, "source" | "read"> {
  readonly lengthMs: number;
  readonly settledMs?: number;
}

export type UnconfirmedRow = Extract<AppEvent, { type: "unconfirmed" }>["rows"][number];

export interface TranscriptionOptions {
  mode: TranscriptionJob["mode"];
  model?: string;
  language?: string;
  speakerCount?: number;
  /** Takes confirmed speech in place of the library. */
  collect?(segments: SpokenSegment[]): void;
  onAdvance?(): void;
}

interface Place {
  track: TimedTrack;
  settledMs: number;
  savedMs: number;
  heardMs: number;
  waitingMs: number;
  unconfirmed?: UnconfirmedRow;
}

export function finishedTrack(track: StoredTrack): TimedTrack {
  const { source, settledMs, durationMs } = track;
  return { source, settledMs, lengthMs: durationMs ?? 0, read: (fromMs) => readTrack(track, fromMs) };
}

export function storeSpoken({ store, speakers }: Parts, session: Session, segments: SpokenSegment[]): void {
  appendSegments(
    store,
    session,
    segments.map((segment) => ({ ...segment, speakerKey: speakers.keyOf(session, segment) })),
  );
}

/** Turns a session's tracks into its transcript, and knows how far that has come. */
export class Transcription {
  hasText = false;
  #lastSpeechMs = 0;
  readonly #places: Map<Source, Place>;

  constructor(
    private readonly parts: Parts,
    readonly session: Session,
    tracks: TimedTrack[],
    private readonly options: TranscriptionOptions,
  ) {
    const placeIn = (track: TimedTrack, at = track.settledMs ?? 0): Place => ({
      track,
      settledMs: at,
      savedMs: at,
      heardMs: at,
      waitingMs: 0,
    });
    this.#places = new Map(tracks.map((track) => [track.source, placeIn(track)]));
  }

  get lengthMs(): number {
    return Math.floor(Math.max(0, ...this.#each(({ track }) => track.lengthMs)));
  }

  get settledMs(): number {
    return Math.min(...this.#each(({ settledMs }) => settledMs));
  }

  /** How far the slowest source is behind. */
  get backlogMs(): number {
    return Math.max(0, ...this.#each(({ track, heardMs, waitingMs }) => track.lengthMs - heardMs + waitingMs));
  }

  /** How long nobody has spoken, in the audio that has been heard. */
  get silenceMs(): number {
    return Math.min(...this.#each(({ heardMs }) => heardMs)) - this.#lastSpeechMs;
  }

  get unconfirmed(): UnconfirmedRow[] {
    return this.#each(({ unconfirmed }) => unconfirmed ?? []).flat();
  }

  /** Resolves when every track has ended and its speech is stored. After a failure it goes on where it stopped. */
  async run(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { core, store, speech, speakers } = this.parts;
    const { mode, model, speakerCount, language = this.session.language } = this.options;
    const attempt = new AbortController();
    const cancel = (): void => attempt.abort(signal.reason);
    signal.addEventListener("abort", cancel);
    const guarded =
      <Args extends unknown[]>(handle: (place: Place, ...args: Args) => void) =>
      (source: Source, ...args: Args): void => {
        try {
          if (!attempt.signal.aborted) handle(this.#places.get(source) as Place, ...args);
        } catch (error) {
          attempt.abort(error);
        }
      };
    try {
      await speech.transcribe({
        mode,
        model,
        tracks: this.#each(({ track, settledMs }) => ({
          source: track.source,
          settledMs,
          read: track.read.bind(track),
        })),
        languages: language ? [language] : core.settings.current.languages,
        vocabulary: readVocabulary(store),
        speakers: speakers.forJob(this.session, speakerCount),
        signal: attempt.signal,
        onSettled: guarded(this.#settle.bind(this)),
        onHeard: guarded(this.#hear.bind(this)),
        onUnconfirmed: mode === "live" ? guarded(this.#show.bind(this)) : undefined,
      });
    } catch (error) {
      attempt.abort(error);
    } finally {
      signal.removeEventListener("abort", cancel);
      for (const place of this.#places.values()) this.#show(place, undefined);
    }
    attempt.signal.throwIfAborted();
  }

  /** Call it after `run`, in the transaction that holds whatever else must change with it. */
  complete(): void {
    const { store, speakers } = this.parts;
    store.transaction(() => {
      updateSession(store, this.session, {
        state: "complete",
        durationMs: Math.max(this.lengthMs, this.session.durationMs),
      });
      speakers.queuePass(this.session, this.options.speakerCount);
    });
  }

  #each<Value>(read: (place: Place) => Value): Value[] {
    return [...this.#places.values()].map(read);
  }

  #settle(place: Place, settledMs: number, segments: SpokenSegment[]): void {
    const { store } = this.parts;
    if (this.options.collect) {
      this.options.collect(segments);
    } else if (segments.length > 0 || settledMs - place.savedMs >= SAVE_SILENCE_EVERY_MS) {
      store.transaction(() => {
        storeSpoken(this.parts, this.session, segments);
        settleTrack(store, this.session, place.track.source, settledMs);
        store.sql("UPDATE sessions SET duration_ms = ? WHERE key = ?").run(this.lengthMs, this.session.key);
      });
      place.savedMs = settledMs;
    }
    place.settledMs = settledMs;
    place.heardMs = Math.max(place.heardMs, settledMs);
    this.hasText ||= segments.length > 0;
    this.#lastSpeechMs = Math.max(this.#lastSpeechMs, ...segments.map(({ endMs }) => endMs));
    if (segments.length > 0 && (place.unconfirmed?.startMs ?? Infinity) < settledMs) this.#show(place, undefined);
    this.options.onAdvance?.();
  }

  #hear(
    place: Place,
    { heardMs, speaking, waitingMs }: { heardMs: number; speaking: boolean; waitingMs: number },
  ): void {
    Object.assign(place, { heardMs, waitingMs });
    if (speaking || waitingMs > 0) this.#lastSpeechMs = Math.max(this.#lastSpeechMs, heardMs);
  }

  #show(place: Place, segment: SpokenSegment | undefined): void {
    if (!segment && !place.unconfirmed) return;
    const { session, parts } = this;
    place.unconfirmed = segment && {
      source: segment.source,
      startMs: segment.startMs,
      speaker: parts.speakers.labelOf(session, segment),
      text: segment.text,
    };
    parts.core.events.emit({ type: "unconfirmed", sessionId: session.id, rows: this.unconfirmed });
  }
}

import { clock } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import type { OnProgress } from "../contract/progress.ts";
import { newEpoch, type Session, updateSession } from "../library/sessions.ts";
import type { SpokenSegment } from "../speech/transcription.ts";
import { verifyAudio } from "../store/audio/reader.ts";
import { tracksOf } from "../store/audio/tracks.ts";
import type { Store } from "../store/store.ts";
import type { Parts } from "./parts.ts";
import { finishedTrack, storeSpoken, Transcription } from "./transcription.ts";

export interface AgainOptions {
  model?: string;
  language?: string;
  signal: AbortSignal;
  onProgress: OnProgress;
}

/** Moves each comment to the new segment that is closest to the moment it was about. */
function moveComments(store: Store, session: Session, segments: SpokenSegment[]): void {
  const anchors = store.sql<{ key: number; atMs: number; source: string }>(
    `SELECT c.key, (g.start_ms + g.end_ms) / 2 AS atMs, g.source FROM comments c JOIN segments g USING (session_key, segment)
     WHERE c.session_key = ?`,
  );
  for (const { key, atMs, source } of anchors.all(session.key)) {
    const distances = segments.map((s) => Math.max(s.startMs - atMs, atMs - s.endMs, 0) + Number(s.source !== source));
    const closest = distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity));
    store.sql("UPDATE comments SET segment = ? WHERE key = ?").run(closest + 1 || null, key);
  }
}

/** The old transcript stays until the new one is whole, and then both change places in one transaction. */
export async function transcribeAgain(parts: Parts, session: Session, options: AgainOptions): Promise<void> {
  const { store, speakers } = parts;
  const { model, language, signal, onProgress } = options;
  const tracks = tracksOf(store, session).map((track) => finishedTrack({ ...track, settledMs: 0 }));
  if (tracks.length === 0) {
    throw new ProductError(
      "invalid_arguments",
      "The session has no audio to transcribe. Import its recording instead.",
    );
  }
  const { damagedMs } = await verifyAudio(store, session);
  if (damagedMs > 0 && session.segmentCount > 0) {
    throw new ProductError(
      "library_unavailable",
      `${clock(damagedMs + 999)} of the session's audio is damaged, so a new transcript would lose words. Restore a backup, or export the audio and import that.`,
    );
  }

  const segments: SpokenSegment[] = [];
  const report = (): void =>
    onProgress({ label: "Transcribing", done: transcription.settledMs, total: transcription.lengthMs, unit: "ms" });
  const collect = (found: SpokenSegment[]): unknown => segments.push(...found);
  const transcription = new Transcription(parts, session, tracks, {
    mode: "file",
    model,
    language,
    collect,
    onAdvance: report,
  });
  report();
  await transcription.run(signal);
  if (segments.some((segment) => segment.failed) && session.segmentCount > 0) {
    throw new ProductError(
      "internal",
      "Recognition kept failing on part of the audio, so the old transcript stays. Try another model.",
    );
  }

  segments.sort((a, b) => a.startMs - b.startMs);
  const replace = (): void => {
    moveComments(store, session, segments);
    store.sql("DELETE FROM segments WHERE session_key = ?").run(session.key);
    let epoch = newEpoch();
    while (epoch === session.epoch) epoch = newEpoch();
    updateSession(store, session, { segmentCount: 0, epoch, language });
    speakers.startOver(session);
    storeSpoken(parts, session, segments);
    transcription.complete();
  };
  store.transaction(() => speakers.keepingNames(session, replace));
}

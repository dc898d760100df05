import { setImmediate as yieldThread } from "node:timers/promises";
import { bytesOf } from "../../audio/pcm.ts";
import { wavHeader } from "../../audio/wav-header.ts";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import type { ExportFormat } from "../../contract/operations/keeping.ts";
import { exportName } from "../../formats/file-name.ts";
import type { Line, Transcript } from "../../formats/transcript.ts";
import { writeTranscript } from "../../formats/write/write-transcript.ts";
import { mixDurationMs, readMix } from "../../store/audio/reader.ts";
import { tracksOf } from "../../store/audio/tracks.ts";
import type { Store } from "../../store/store.ts";
import { readComments } from "../comments.ts";
import { readSegments } from "../segments.ts";
import { type Session, selectSessions, sessionByKey, tagsOf } from "../sessions.ts";
import { visibleTo } from "../visibility.ts";

const SEGMENTS_PER_READ = 2000;
const CHUNK_CHARS = 200_000;

export const contentTypes: Record<ExportFormat, string> = {
  md: "text/markdown; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  srt: "application/x-subrip; charset=utf-8",
  vtt: "text/vtt; charset=utf-8",
  json: "application/json",
  wav: "audio/wav",
};

export interface ExportedFile {
  name: string;
  session: Session;
  /** Reads nothing until it is iterated. */
  body: AsyncIterable<Uint8Array>;
}

async function transcriptOf(store: Store, session: Session): Promise<Transcript> {
  const segments: Line[] = [];
  // Salvage may have left gaps in the numbers, and an export counts from 1 without any.
  const positions = new Map<number, number>();
  for (let sinceSegment = 1; ; await yieldThread()) {
    const page = readSegments(store, session.key, { sinceSegment, limit: SEGMENTS_PER_READ });
    for (const { segment, ...line } of page) positions.set(segment, segments.push(line));
    if (page.length < SEGMENTS_PER_READ) break;
    sinceSegment = page[page.length - 1].segment + 1;
  }
  const now = sessionByKey(store, session.key);
  if (now?.epoch !== session.epoch || now.state === "importing") {
    throw new ProductError("not_found", "The session was deleted or transcribed again meanwhile. Export it again.");
  }
  const { title, startedAtMs, durationMs, language } = now;
  const comments = readComments(store, session).map(({ commentId: _id, segment, ...comment }) => ({
    ...comment,
    segment: segment && positions.get(segment),
  }));
  const tags = tagsOf(store, session);
  return {
    title,
    startedAtMs,
    durationMs,
    language: language ?? undefined,
    tags,
    private: now.private === 1,
    comments,
    segments,
  };
}

async function* bodyOf(store: Store, session: Session, format: ExportFormat): AsyncGenerator<Uint8Array> {
  if (format !== "wav") {
    let chunk = "";
    for (const piece of writeTranscript(await transcriptOf(store, session), format)) {
      chunk += piece;
      if (chunk.length < CHUNK_CHARS) continue;
      yield Buffer.from(chunk);
      chunk = "";
      await yieldThread();
    }
    return yield Buffer.from(chunk);
  }
  const tracks = tracksOf(store, session);
  const durationMs = await mixDurationMs(tracks);
  yield wavHeader(Math.round(durationMs * SAMPLES_PER_MS));
  for await (const samples of readMix(tracks, 0, durationMs)) yield bytesOf(samples);
}

export function exportOne(store: Store, session: Session, format: ExportFormat): ExportedFile {
  if (format === "wav" && !session.hasAudio) {
    throw new ProductError("not_found", "The session has no audio. Export its transcript instead.");
  }
  return { name: `${exportName(session)}.${format}`, session, body: bodyOf(store, session, format) };
}

/** Oldest first, under names that differ even where case does not count. */
export function exportAll(store: Store, format: ExportFormat): ExportedFile[] {
  const { sql, params } = visibleTo("owner");
  const sessions = store.sql<Session>(`${selectSessions} WHERE ${sql} ORDER BY s.started_at_ms, s.key`).all(...params);
  const taken = new Set<string>();
  return sessions
    .filter((session) => format !== "wav" || session.hasAudio)
    .map((session) => {
      const file = exportOne(store, session, format);
      if (taken.has(file.name.toLowerCase())) file.name = `${exportName(session)} ${session.id}.${format}`;
      taken.add(file.name.toLowerCase());
      return file;
    });
}

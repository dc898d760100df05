import { type AudioInput, decodeAudio } from "../audio/files/decode.ts";
import type { OnProgress } from "../contract/progress.ts";
import { type Session, sessionByKey } from "../library/sessions.ts";
import { logBug } from "../platform/log.ts";
import { finishTrack } from "../store/audio/tracks.ts";
import { discardSession, openSession } from "./new-session.ts";
import type { Parts } from "./parts.ts";
import { Transcription } from "./transcription.ts";

export interface AudioImport {
  input: AudioInput;
  /** Of a stream, when it is known. */
  sizeBytes?: number;
  title: string;
  startedAtMs: number;
  contentHash?: string;
  language?: string;
  model?: string;
  speakerCount?: number;
  signal: AbortSignal;
  onProgress: OnProgress;
}

/** Decodes, seals and transcribes in one pass. Nobody sees the session until it is whole. */
export async function importAudio(parts: Parts, request: AudioImport, cancel: AbortController): Promise<Session> {
  const { store, speech } = parts;
  const { title, startedAtMs, contentHash, language, model, speakerCount } = request;
  const { signal } = cancel;
  const audio = decodeAudio(request.input, signal, request.sizeBytes);
  const chunks = audio.chunks[Symbol.asyncIterator]();
  // A file that is not audio fails here, before a model is fetched for it.
  let next = await chunks.next();
  const fields = { kind: "import", state: "importing", title, startedAtMs, contentHash, language } as const;
  const { session, tracks } = await openSession(store, fields, ["F"]).catch(async (error: unknown) => {
    await chunks.return?.();
    throw error;
  });
  const [track] = tracks;

  const report = (): void => {
    const total = audio.durationMs && Math.max(audio.durationMs, transcription.lengthMs);
    request.onProgress(
      speech.status().progress ?? { label: "Transcribing", done: transcription.settledMs, total, unit: "ms" },
    );
  };
  const transcription = new Transcription(parts, session, tracks, {
    mode: "file",
    model,
    speakerCount,
    onAdvance: report,
  });

  async function seal(): Promise<void> {
    for (; !next.done; next = await chunks.next()) {
      track.append(next.value);
      await track.flush();
      await track.awaitReader(signal);
    }
    finishTrack(store, session, await track.finish());
  }

  const unsubscribe = parts.core.events.subscribe((event) => event.type === "changed" && report());
  try {
    report();
    await Promise.all([seal(), transcription.run(signal)].map((half) => half.catch((error) => cancel.abort(error))));
    signal.throwIfAborted();
    transcription.complete();
    return sessionByKey(store, session.key) as Session;
  } catch (error) {
    await discardSession(store, session).catch(logBug);
    throw error;
  } finally {
    unsubscribe();
    await chunks.return?.();
    await track.close();
  }
}

import { createHash } from "node:crypto";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { firstMs } from "../../contract/dates.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Imported, ImportOptions } from "../../contract/operations/keeping.ts";
import { describedByName } from "../../formats/file-name.ts";
import { isMedia, SIGNATURE_BYTES } from "../../formats/read/file-kind.ts";
import { refuse, transcriptLimits } from "../../formats/transcript.ts";
import { explain } from "../../platform/failures.ts";
import type { Store } from "../../store/store.ts";
import type { Shredder } from "../deletion/shredder.ts";
import { requireAbsolute } from "../file-problem.ts";
import type { Job } from "../jobs/job.ts";
import { sessionRow } from "../session-rows.ts";
import { type Session, selectSessions, sessionByKey, updateSession } from "../sessions.ts";
import { findFiles, type Incoming, openIncoming } from "./incoming.ts";
import { withIndexFirst } from "./mp4.ts";
import { TranscriptParser } from "./parser.ts";
import { withSpool } from "./spool.ts";
import { storeTranscript } from "./store-transcript.ts";

export interface AudioImport extends Job, Omit<ImportOptions, "title" | "date"> {
  input: string | AsyncIterable<Uint8Array>;
  sizeBytes: number;
  title: string;
  startedAtMs: number;
  contentHash: string;
}

export interface ImportJob extends Job {
  options: ImportOptions;
  /** Recognition lies in a layer above this one. */
  importAudio(audio: AudioImport): Promise<Session>;
}

interface Outcome {
  session: Session;
  note?: string;
}

async function hashOf(chunks: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    hash.update(chunk);
  }
  return hash.digest("hex");
}

export class Importer {
  readonly #parser = new TranscriptParser();
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(private readonly parts: { store: Store; shredder: Shredder }) {}

  async importFiles(paths: string[], job: ImportJob): Promise<Imported> {
    const { files, skipped, unreadable } = await findFiles(paths.map(requireAbsolute));
    if (files.length + unreadable.length === 0) refuse("There is no transcript, audio or video in that folder.");
    const imported = await this.#importAll(files, openIncoming, job);
    imported.failures.push(...unreadable.map(({ file, error }) => ({ file, message: explain(error).message })));
    return {
      ...imported,
      notes: imported.notes.concat(
        skipped.map((file) => ({ file, message: "Skipped: not a kind of file that is imported." })),
      ),
    };
  }

  importUpload(name: string, modifiedAtMs: number, body: AsyncIterable<Uint8Array>, job: ImportJob): Promise<Imported> {
    return withSpool(this.parts.store.folder, body, job, (spool) =>
      this.#importAll([name], async () => ({ ...spool, name, modifiedAtMs }), job),
    );
  }

  close(): Promise<void> {
    return this.#parser.close();
  }

  async #importAll(files: string[], open: (file: string) => Promise<Incoming>, job: ImportJob): Promise<Imported> {
    const { store } = this.parts;
    const rows = new Map<number, Imported["sessions"][number]>();
    const [failures, notes]: Imported["notes"][] = [[], []];
    for (const [done, file] of files.entries()) {
      if (files.length > 1) job.onProgress({ label: "Importing", done, total: files.length, unit: "items" });
      try {
        const { session, note } = await this.#importOne(await open(file), job);
        const current = sessionByKey(store, session.key);
        if (current) rows.set(session.key, sessionRow(store, current));
        if (note) notes.push({ file, message: note });
      } catch (error) {
        job.signal.throwIfAborted();
        if (!store.connection.open)
          throw new ProductError("library_unavailable", "The library was closed meanwhile. Import again.");
        failures.push({ file, message: explain(error).message });
      }
    }
    return { sessions: [...rows.values()], failures, notes };
  }

  async #importOne(file: Incoming, job: ImportJob): Promise<Outcome> {
    const { store, shredder } = this.parts;
    const { signal, options } = job;
    const { title, date, ...recognition } = options;
    const chosenStartMs = date === undefined ? undefined : firstMs(date);
    const isRecording = isMedia(file.name, await buffer(file.read(0, Math.min(file.sizeBytes, SIGNATURE_BYTES))));
    if (!isRecording && file.sizeBytes > transcriptLimits.fileBytes) {
      refuse(
        `A transcript may have ${transcriptLimits.fileBytes / 2 ** 20} MB, and this is not audio or video. Split it into meetings.`,
      );
    }
    const contentHash = await hashOf(file.read(), signal);

    return this.#onePerContent(contentHash, async () => {
      const known = store.sql<Session>(`${selectSessions} WHERE s.content_hash = ?`).get(contentHash);
      if (known && known.state !== "importing" && !known.damaged) {
        updateSession(store, known, { title, startedAtMs: chosenStartMs });
        return { session: known, note: "Imported before." };
      }
      if (known) updateSession(store, known, { contentHash: null });

      if (isRecording) {
        const named = describedByName(file.name);
        const session = await job.importAudio({
          ...recognition,
          input: file.path ?? withIndexFirst(file),
          sizeBytes: file.sizeBytes,
          title: title ?? named.title,
          startedAtMs: chosenStartMs ?? named.date?.atMs ?? Math.floor(file.modifiedAtMs),
          contentHash,
          signal,
          onProgress: (progress) => job.onProgress({ ...progress, label: `${progress.label}: ${basename(file.name)}` }),
        });
        return { session };
      }
      const parsed = await this.#parser.parse(file, job);
      const chosen = {
        title: title ?? parsed.title,
        startedAtMs: chosenStartMs ?? parsed.startedAtMs,
        language: options.language ?? parsed.language,
      };
      const session = await storeTranscript(store, { ...parsed, ...chosen, contentHash }, signal, (unfinished) =>
        shredder.destroy({ sessions: [unfinished] }),
      );
      return { session, note: date === undefined ? parsed.note : undefined };
    });
  }

  async #onePerContent(contentHash: string, work: () => Promise<Outcome>): Promise<Outcome> {
    while (this.#underWay.has(contentHash)) await this.#underWay.get(contentHash);
    const outcome = work().finally(() => this.#underWay.delete(contentHash));
    this.#underWay.set(
      contentHash,
      outcome.catch(() => {}),
    );
    return outcome;
  }
}

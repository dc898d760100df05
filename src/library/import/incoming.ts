import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { hasKnownExtension } from "../../formats/read/file-kind.ts";
import { refuse } from "../../formats/transcript.ts";
import { fileProblem } from "../file-problem.ts";

const MAX_FILES = 100_000;
const MAX_FOLDER_DEPTH = 30;

/** A file to import, on disk or uploaded. */
export interface Incoming {
  name: string;
  /** Absent for an upload. */
  path?: string;
  sizeBytes: number;
  modifiedAtMs: number;
  read(from?: number, to?: number): AsyncIterable<Uint8Array>;
}

export async function openIncoming(path: string): Promise<Incoming> {
  const stats = await stat(path).catch(fileProblem("read"));
  if (!stats.isFile()) refuse("This is not an ordinary file. Save what it gives in a file, and import that.");
  return {
    name: path,
    path,
    sizeBytes: stats.size,
    modifiedAtMs: stats.mtimeMs,
    async *read(from = 0, to = stats.size) {
      try {
        if (to > from)
          yield* createReadStream(path, { start: from, end: to - 1, highWaterMark: Math.min(to - from, 2 ** 20) });
      } catch (error) {
        fileProblem("read")(error);
      }
    },
  };
}

export interface Found {
  files: string[];
  /** Files of other kinds, which were in a folder and not asked for by name. */
  skipped: string[];
  unreadable: { file: string; error: unknown }[];
}

/** The files at these paths and, in order of name, in these folders. Links to folders inside them are not followed. */
export async function findFiles(paths: string[]): Promise<Found> {
  const found: Found = { files: [], skipped: [], unreadable: [] };
  async function enter(folder: string, depth: number): Promise<void> {
    if (depth > MAX_FOLDER_DEPTH) refuse(`Folders nest over ${MAX_FOLDER_DEPTH} deep here. Import an inner one.`);
    const entries = await readdir(folder, { withFileTypes: true })
      .catch(fileProblem("read"))
      .catch((error) => {
        found.unreadable.push({ file: folder, error });
        return [];
      });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      // Hidden files, Word's lock files and the resource forks of a Mac's zip.
      if (/^(\.|~\$|__MACOSX$)/.test(entry.name)) continue;
      const path = join(folder, entry.name);
      if (entry.isDirectory()) await enter(path, depth + 1);
      else found[hasKnownExtension(path) ? "files" : "skipped"].push(path);
      if (found.files.length + found.skipped.length > MAX_FILES)
        refuse(`That is over ${MAX_FILES} files. Import fewer at once.`);
    }
  }
  for (const path of paths) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isDirectory()) await enter(path, 0);
    else found.files.push(path);
  }
  return found;
}

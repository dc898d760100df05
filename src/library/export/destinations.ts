import { createWriteStream, existsSync } from "node:fs";
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate as yieldThread } from "node:timers/promises";
import { ProductError } from "../../contract/errors.ts";
import { explain } from "../../platform/failures.ts";
import { fileProblem, requireAbsolute } from "../file-problem.ts";
import type { Job } from "../jobs/job.ts";
import type { ExportedFile } from "./exports.ts";

/** Where a path leads, though its end may not exist yet. */
const realPlace = (path: string): Promise<string> =>
  realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPlace(dirname(path)), basename(path)),
  );

/** A file there could replace the library's own, or be swept away as a leftover. */
export async function requireOutside(libraryFolder: string, path: string): Promise<void> {
  const [library, place] = await Promise.all([libraryFolder, requireAbsolute(path)].map(realPlace));
  if (!`${place}${sep}`.startsWith(`${library}${sep}`)) return;
  throw new ProductError("invalid_arguments", `${path} is in the library's own folder. Choose a place outside it.`);
}

/** `path` itself or, if that is a folder, `name` inside it. */
export async function placeFor(path: string, name: string): Promise<string> {
  const isFolder = /[/\\]$/.test(requireAbsolute(path)) || (await stat(path).catch(() => undefined))?.isDirectory();
  return isFolder ? join(path, name) : path;
}

/** Writes a whole file or none. */
export async function saveFile(
  path: string,
  body: AsyncIterable<Uint8Array>,
  { overwrite, signal, flush = false }: { overwrite: boolean; signal: AbortSignal; flush?: boolean },
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new ProductError("invalid_arguments", `${path} is not an ordinary file. Choose another path.`);
  if (existing && !overwrite) {
    throw new ProductError("not_permitted", `${path} exists already. Choose another name, or pass --overwrite.`);
  }
  const partial = `${path}.partial`;
  try {
    if (!existsSync(dirname(path))) await mkdir(dirname(path), { recursive: true });
    await rm(partial, { force: true });
    await pipeline(body, createWriteStream(partial, { flags: "wx", mode: 0o600, flush, highWaterMark: 2 ** 20 }), {
      signal,
    });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    fileProblem("write", path)(error);
  }
}

/** One session that cannot be read or written does not stop the rest. */
export async function saveInFolder(
  folder: string,
  exported: ExportedFile[],
  overwrite: boolean,
  { signal, onProgress }: Job,
): Promise<{ files: string[]; failures: { file: string; message: string }[] }> {
  await mkdir(requireAbsolute(folder), { recursive: true }).catch(fileProblem("write", folder));
  const result: Awaited<ReturnType<typeof saveInFolder>> = { files: [], failures: [] };
  for (const [done, { name, body }] of exported.entries()) {
    onProgress({ label: "Exporting", done, total: exported.length, unit: "items" });
    const file = join(folder, name);
    try {
      await saveFile(file, body, { overwrite, signal });
      result.files.push(file);
    } catch (error) {
      signal.throwIfAborted();
      result.failures.push({ file, message: explain(error).message });
    }
  }
  return result;
}

/** A session that cannot be read is named in a last file, since the download is under way by then. */
export async function* zipOf(exported: ExportedFile[]): AsyncGenerator<Uint8Array> {
  const { makeZip } = await import("client-zip");
  async function* entries(): AsyncGenerator<{ name: string; input: AsyncIterable<Uint8Array>; lastModified?: Date }> {
    const failures: string[] = [];
    async function* guarded({ name, body }: ExportedFile): AsyncGenerator<Uint8Array> {
      try {
        yield* body;
      } catch (error) {
        failures.push(`${name}: ${explain(error).message}\n`);
      }
    }
    for (const file of exported) {
      yield { name: file.name, input: guarded(file) };
      await yieldThread();
    }
    async function* report(): AsyncGenerator<Uint8Array> {
      yield Buffer.from(failures.join(""));
    }
    if (failures.length > 0) yield { name: "INCOMPLETE.txt", input: report() };
  }
  yield* makeZip(entries());
}

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ProductError } from "../../contract/errors.ts";
import type { OnProgress } from "../../contract/progress.ts";
import { hashOf } from "./integrity.ts";
import { whileLocked } from "./lock.ts";

export interface ModelFile {
  repository: string;
  /** Its path in the repository. */
  file: string;
}

export interface DownloadOptions {
  onProgress?: OnProgress;
  signal?: AbortSignal;
}

interface Listing {
  size: number;
  /** Git's hash, which a small file is checked against. */
  oid?: string;
  lfs?: { oid: string };
}

/** The hub has answered, and trying again would change nothing. */
export class Refusal extends ProductError {}

const STALLED_AFTER_MS = 60_000;
/** Counts only attempts that bring no new bytes. */
const MOST_ATTEMPTS = 3;
const RETRY_MS = 500;
const PROGRESS_EVERY_MS = 100;

const hubUrl = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
const sizeOf = async (path: string): Promise<number> => (await stat(path).catch(() => undefined))?.size ?? 0;

export function downloadFolder(cache: string, repository: string): string {
  return join(cache, "downloads", repository.replace("/", "--"));
}

/** Where the file is, or will be. It exists only when it is whole and checked. */
export function modelFilePath(cache: string, { repository, file }: ModelFile): string {
  return join(downloadFolder(cache, repository), file);
}

function checkStatus({ repository }: ModelFile, status: number): void {
  if (![401, 403, 404, 410, 451].includes(status)) return;
  throw new Refusal("not_found", `${new URL(hubUrl()).host} does not give out ${repository} (HTTP ${status}).`);
}

async function describe(wanted: ModelFile, signal: AbortSignal): Promise<Listing> {
  const { listFiles } = await import("@huggingface/hub");
  const folder = posix.dirname(wanted.file);
  const listings = listFiles({
    repo: wanted.repository,
    path: folder === "." ? undefined : folder,
    hubUrl: hubUrl(),
    fetch: async (url, init) => {
      const response = await fetch(url, { ...init, signal });
      checkStatus(wanted, response.status);
      return response;
    },
  });
  for await (const listing of listings) if (listing.path === wanted.file) return listing;
  throw new Refusal("not_found", `${wanted.repository} has no file ${wanted.file}.`);
}

async function isIntact(path: string, { size, oid, lfs }: Listing): Promise<boolean> {
  const hash = lfs ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
  return (await hashOf(path, hash)) === (lfs?.oid ?? oid);
}

/** Carries on from what `partPath` holds. */
async function fetchRest(wanted: ModelFile, partPath: string, signal: AbortSignal, onBytes: (done: number) => void) {
  const had = await sizeOf(partPath);
  const response = await fetch(`${hubUrl()}/${wanted.repository}/resolve/main/${wanted.file}`, {
    headers: had > 0 ? { range: `bytes=${had}-` } : {},
    signal,
  });
  checkStatus(wanted, response.status);
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  let done = response.status === 206 ? had : 0;
  const part = await open(partPath, done > 0 ? "a" : "w");
  try {
    for await (const chunk of response.body) {
      await part.writeFile(chunk);
      done += chunk.length;
      onBytes(done);
    }
    await part.sync();
  } finally {
    await part.close();
  }
}

async function attempt(wanted: ModelFile, path: string, { onProgress, signal }: DownloadOptions): Promise<void> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const stall = setTimeout(abort, STALLED_AFTER_MS);
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    const listing = await describe(wanted, stop.signal);
    const partPath = `${path}.part`;
    let reportedAt = 0;
    const onBytes = (done: number) => {
      stall.refresh();
      if (done > listing.size) stop.abort();
      if (done < listing.size && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = performance.now();
      onProgress?.({ label: `Downloading ${wanted.repository}`, done, total: listing.size, unit: "bytes" });
    };
    if ((await sizeOf(partPath)) < listing.size) await fetchRest(wanted, partPath, stop.signal, onBytes);
    if ((await sizeOf(partPath)) < listing.size) throw new Error("it ended early");
    if (await isIntact(partPath, listing)) return await rename(partPath, path);
    await rm(partPath);
    throw new Error("what arrived does not match its published hash");
  } finally {
    clearTimeout(stall);
    signal?.removeEventListener("abort", abort);
  }
}

/** Gives the file's path in the cache. It resumes and checks a download, and afterwards never uses the network. */
export async function downloadModelFile(cache: string, wanted: ModelFile, options: DownloadOptions = {}) {
  const path = modelFilePath(cache, wanted);
  if (existsSync(path)) return path;
  await whileLocked(path, options.signal, async () => {
    for (let attempts = 1, mostBytes = 0; !existsSync(path); attempts++) {
      try {
        await attempt(wanted, path, options);
      } catch (error) {
        options.signal?.throwIfAborted();
        // An error with a system call is the disk's; the network's come wrapped.
        if (error instanceof Refusal || (error as NodeJS.ErrnoException).syscall) throw error;
        const bytes = await sizeOf(`${path}.part`);
        if (bytes > mostBytes) [attempts, mostBytes] = [0, bytes];
        if (attempts >= MOST_ATTEMPTS) throw interruption(wanted, error as Error);
        await sleep(RETRY_MS, undefined, { signal: options.signal });
      }
    }
  });
  return path;
}

function interruption({ repository }: ModelFile, error: Error): ProductError {
  const cause = error.name === "AbortError" ? "it stalled" : ((error.cause as Error | undefined) ?? error).message;
  const remedy = "Check the connection and run `parrotscribe models download`, which carries on where it stopped.";
  return new ProductError("internal", `The download of ${repository} failed: ${cause || "no connection"}. ${remedy}`);
}

import { type CallOptions, resultOf } from "../../client/owner-client.ts";
import { ProductError } from "../../contract/errors.ts";
import type { ExportFormat, Imported } from "../../contract/operations/keeping.ts";
import type { Progress } from "../../contract/progress.ts";
import { send } from "./client.ts";
import { usePass } from "./pass.ts";

const PROGRESS_INTERVAL_MS = 400;

export function useAudioUrl(sessionId: string): string {
  return `/files/audio/${sessionId}?key=${usePass((pass) => pass.urlKey)}`;
}

/** Without a session, a zip of them all. */
export function exportUrl(format: ExportFormat, sessionId?: string): string {
  return `/files/export/${format}${sessionId ? `/${sessionId}` : ""}?key=${usePass.getState().urlKey}`;
}

const isReadable = (file: File): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

export async function upload(file: File, { signal, onProgress }: CallOptions): Promise<Imported> {
  const path = `/api/uploads/${crypto.randomUUID()}`;
  const about = new URLSearchParams({ name: file.name, modifiedAtMs: String(file.lastModified) });
  const timer = setInterval(async () => {
    const progress = await send(path, { signal })
      .then(resultOf<Progress | null>)
      .catch(() => null);
    if (progress) onProgress?.(progress);
  }, PROGRESS_INTERVAL_MS);
  try {
    return await resultOf(await send(path, { method: "POST", body: file, signal }, { "about-file": `${about}` }));
  } catch (error) {
    // `fetch` fails in the same way for a file that has gone as for an app that has.
    if (await isReadable(file)) throw error;
    throw new ProductError(
      "invalid_arguments",
      "The browser could not read this file. If it was moved or changed, choose it again.",
    );
  } finally {
    clearInterval(timer);
  }
}

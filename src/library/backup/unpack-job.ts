import { type FileHandle, mkdir, open, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Events } from "../../platform/events.ts";
import { flushFolder } from "../../platform/json-file.ts";
import { Store } from "../../store/store.ts";
import type { Job } from "../jobs/job.ts";
import { type BackupHeader, decodeBackup, frameKinds, refuseDamaged } from "./backup-file.ts";
import { countSessions } from "./count-sessions.ts";

const FILE_NAME = /^(library\.db|audio\/\w[\w.-]*)$/;

/** Unpacks a backup into an empty folder, and proves that this version can open it. Returns its session count. */
export async function unpackBackup(
  { path, header, masterKey, folder }: { path: string; header: BackupHeader; masterKey: Uint8Array; folder: string },
  { signal, onProgress }: Job,
): Promise<number> {
  const total = (await stat(path)).size;
  const folders = new Set<string>();
  let file: FileHandle | undefined;
  const finishFile = async (): Promise<void> => {
    const written = file;
    file = undefined;
    await written?.sync().finally(() => written.close());
  };
  try {
    for await (const { kind, payload, offset } of decodeBackup(path, header, masterKey)) {
      signal.throwIfAborted();
      onProgress({ label: "Restoring", done: offset, total, unit: "bytes" });
      if (kind === frameKinds.data) {
        await (file ?? refuseDamaged()).writeFile(payload);
        continue;
      }
      await finishFile();
      if (!FILE_NAME.test(payload.toString())) refuseDamaged();
      const target = join(folder, payload.toString());
      if (!folders.has(dirname(target))) await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      folders.add(dirname(target));
      file = await open(target, "wx", 0o600);
    }
  } finally {
    await finishFile();
  }
  for (const made of folders) flushFolder(made);

  const store = new Store(folder, Buffer.from(masterKey), new Events());
  try {
    // This home's retention periods were chosen for another library, or for a later state of this one.
    store.sql("DELETE FROM retention_clock").run();
    return countSessions(store);
  } finally {
    store.close();
  }
}

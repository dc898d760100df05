import { closeSync, copyFileSync, openSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { localIso } from "../../contract/dates.ts";
import { flushFolder } from "../../platform/json-file.ts";
import { whileFrozen } from "../../store/pages/frozen.ts";
import { databaseKey, databasePath, type Store } from "../../store/store.ts";
import type { Job } from "../jobs/job.ts";
import { withJobThread } from "../jobs/job-thread.ts";
import type { Keeper } from "../keeper.ts";
import { announce, type SessionRef } from "../sessions.ts";
import type { DatabaseReport } from "./check-jobs.ts";
import { unlessDamaged } from "./damage.ts";
import type { Losses } from "./salvage-job.ts";

const DAMAGED_PREFIX = "damaged-";

export interface Examined extends DatabaseReport {
  losses?: Losses;
}

/** Checks the open library, mends flipped bits, and marks exactly the unreadable sessions as damaged. */
export async function examineOpen({ store, keeper }: { store: Store; keeper: Keeper }, job: Job): Promise<Examined> {
  const { pages, turns } = keeper;
  const report = await turns.takeGivingWay(job.signal, (signal) =>
    whileFrozen(store, pages.key, () =>
      withJobThread((thread) =>
        thread.run("checkDatabase", { folder: store.folder, pages }, { signal, onProgress: job.onProgress }),
      ),
    ),
  );
  const isListed = "(key IN (SELECT value FROM json_each(:keys)))";
  const mark = store.sql<SessionRef>(
    `UPDATE sessions SET damaged = ${isListed} WHERE damaged != ${isListed} RETURNING key, id`,
  );
  for (const session of unlessDamaged(() => mark.all({ keys: JSON.stringify(report.unreadableKeys) })) ?? [])
    announce(store, "session", session);
  return report;
}

/** Earlier databases that a salvage set aside. */
export function damagedCopies(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(DAMAGED_PREFIX) && name.endsWith(".db"))
    .map((name) => join(folder, name));
}

/** One rename replaces the database, so a crash leaves the old one or the new. */
function swapIn(folder: string, salvaged: string): void {
  const path = databasePath(folder);
  const kept = join(folder, `${DAMAGED_PREFIX}${localIso(Date.now()).slice(0, 19).replaceAll(":", "")}.db`);
  copyFileSync(path, kept);
  if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) copyFileSync(`${path}-wal`, `${kept}-wal`);
  for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
  renameSync(salvaged, path);
  flushFolder(folder);
}

/** Checks and mends the closed library and, if that is not enough and `repair` is set, salvages it. */
export async function examineClosed(folder: string, masterKey: Buffer, repair: boolean, job: Job): Promise<Examined> {
  const pages = { descriptor: openSync(databasePath(folder), "r+"), key: databaseKey(masterKey) };
  const path = `${databasePath(folder)}-salvage`;
  const examined = await withJobThread(async (thread): Promise<Examined> => {
    const report = await thread.run("checkDatabase", { folder, pages }, job);
    return report.isSound || !repair
      ? report
      : { ...report, losses: await thread.run("salvage", { folder, pages, path }, job) };
  }).finally(() => closeSync(pages.descriptor));
  if (examined.losses) swapIn(folder, path);
  return examined;
}

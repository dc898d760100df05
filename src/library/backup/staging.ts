import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { flushFolder } from "../../platform/json-file.ts";

/*
 * A restored library is put together inside the library's folder, which may be a link or a disk of its own.
 * The name of its folder says how far the restore has come, and renaming that is the only step that decides anything.
 */
const UNVERIFIED = "restore-unverified";
const CLEARING = "restore-clearing";
const MOVING = "restore-moving";

export const stagingFolder = (folder: string): string => join(folder, UNVERIFIED);

function advance(folder: string, from: string, to: string): void {
  flushFolder(folder);
  renameSync(join(folder, from), join(folder, to));
  flushFolder(folder);
}

/** Replaces the closed library with the staged one. */
export function commitRestore(folder: string): void {
  advance(folder, UNVERIFIED, CLEARING);
  finishRestore(folder);
}

/** Call it before the library is opened. It completes a restore that was committed, and forgets one that was not. */
export function finishRestore(folder: string): void {
  const remove = (name: string): void => rmSync(join(folder, name), { recursive: true, force: true });
  if (existsSync(stagingFolder(folder))) remove(UNVERIFIED);
  if (existsSync(join(folder, CLEARING))) {
    // Whatever else the owner keeps in this folder stays.
    for (const name of readdirSync(folder)) if (/^(audio$|keys\.json$|(library|search)\.db)/.test(name)) remove(name);
    advance(folder, CLEARING, MOVING);
  }
  if (!existsSync(join(folder, MOVING))) return;
  for (const name of readdirSync(join(folder, MOVING))) renameSync(join(folder, MOVING, name), join(folder, name));
  flushFolder(folder);
  remove(MOVING);
}

import { rm } from "node:fs/promises";
import { localIso } from "../../contract/dates.ts";
import { ProductError } from "../../contract/errors.ts";
import type { InputOf, OutputOf } from "../../contract/operations.ts";
import { type KeyFile, newGuard, openGuard, openWithRecoveryCode, writeKeyFile } from "../../store/key-file.ts";
import type { Store } from "../../store/store.ts";
import type { Vault } from "../../store/vault.ts";
import { unlessDamaged } from "../doctor/damage.ts";
import type { Job } from "../jobs/job.ts";
import { withJobThread } from "../jobs/job-thread.ts";
import { type BackupHeader, decodeBackup, readBackupHeader } from "./backup-file.ts";
import { commitRestore, stagingFolder } from "./staging.ts";

type AnyVault = Pick<Vault<{ store: Store; close(): Promise<void> }>, "state" | "ifOpen" | "keys" | "replace">;

interface Opened {
  masterKey: Buffer;
  /** What will guard the restored library. */
  keys: KeyFile;
  /** Its keychain entry may be another home's, which changing the passphrase here would delete. */
  needsOwnGuard?: boolean;
}

const isUnderWay = new WeakSet<AnyVault>();

/** A library that was only just set up is nothing to lose. One that cannot be looked into may be. */
function holdsAnything({ state, ifOpen }: AnyVault): boolean {
  if (!ifOpen) return state !== "setup_required";
  const hasRows = (table: string): boolean => ifOpen.store.sql(`SELECT 1 FROM ${table}`).get() !== undefined;
  return unlessDamaged(() => ["sessions", "people", "vocabulary"].some(hasRows)) ?? true;
}

/** The open library's own backups need no secret, and nor do those whose key is in this keychain. */
async function openUnasked(vault: AnyVault, path: string, header: BackupHeader): Promise<Opened | undefined> {
  const current = vault.ifOpen?.store.masterKey;
  if (current && vault.keys) {
    const frames = decodeBackup(path, header, current);
    const fits = await frames.next().then(
      () => true,
      () => false,
    );
    await frames.return(undefined);
    if (fits) return { masterKey: current, keys: vault.keys };
  }
  const masterKey = await openGuard(header.keys.guard, undefined).catch(() => undefined);
  return masterKey && { masterKey, keys: header.keys, needsOwnGuard: true };
}

async function openWithSecret(
  { keys }: BackupHeader,
  { passphrase, recoveryCode }: InputOf<"restore_backup">,
): Promise<Opened> {
  const refuse = (message: string): never => {
    throw new ProductError("invalid_arguments", message);
  };
  if (recoveryCode !== undefined) {
    let masterKey: Buffer;
    try {
      masterKey = openWithRecoveryCode(keys, recoveryCode);
    } catch {
      return refuse("That recovery code does not open this backup. Use the code that was current when it was made.");
    }
    return { masterKey, keys: { ...keys, guard: await newGuard(masterKey, passphrase) } };
  }
  if (keys.guard.kind === "keychain")
    refuse("This backup was made on another computer. Open it with its recovery code.");
  const masterKey = await openGuard(keys.guard, passphrase).catch(() =>
    refuse(
      "This backup opens with the passphrase that its library had when it was made, or with --recovery-code. Try again.",
    ),
  );
  return { masterKey, keys };
}

export async function inspectBackup(vault: AnyVault, path: string): Promise<OutputOf<"inspect_backup">> {
  const header = await readBackupHeader(path);
  const secret = header.keys.guard.kind === "passphrase" ? "passphrase" : "recovery_code";
  return {
    createdAt: localIso(header.createdAtMs),
    opensWith: (await openUnasked(vault, path, header)) ? "nothing" : secret,
    replacesLibrary: holdsAnything(vault),
  };
}

/** `requireIdle` throws while the library must not be closed. */
export async function restoreBackup(
  { vault, folder, requireIdle }: { vault: AnyVault; folder: string; requireIdle(): void },
  input: InputOf<"restore_backup">,
  job: Job,
): Promise<OutputOf<"restore_backup">> {
  const requireAllowed = (): void => {
    requireIdle();
    if (input.replace || !holdsAnything(vault)) return;
    throw new ProductError(
      "not_permitted",
      "This home has a library, which restoring would destroy. Agree to replace it, or set another PARROTSCRIBE_HOME.",
    );
  };
  if (isUnderWay.has(vault))
    throw new ProductError("not_permitted", "Another restore is under way. Wait for it to end.");
  isUnderWay.add(vault);
  const staging = stagingFolder(folder);
  try {
    const { path } = input;
    const header = await readBackupHeader(path);
    requireAllowed();
    const unasked = input.recoveryCode === undefined ? await openUnasked(vault, path, header) : undefined;
    const { masterKey, keys, needsOwnGuard } = unasked ?? (await openWithSecret(header, input));
    const sessionCount = await withJobThread((thread) =>
      thread.run("unpackBackup", { path, header, masterKey, folder: staging }, job),
    );
    writeKeyFile(staging, needsOwnGuard ? { ...keys, guard: await newGuard(masterKey, undefined) } : keys);
    requireAllowed();
    await vault.replace(async () => {
      commitRestore(folder);
      return masterKey;
    });
    return { sessionCount };
  } finally {
    await rm(staging, { recursive: true, force: true }).finally(() => isUnderWay.delete(vault));
  }
}

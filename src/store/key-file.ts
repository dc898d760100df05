import { randomBytes, randomUUID, scrypt } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { readJsonFile, writeJsonFile } from "../platform/json-file.ts";
import { keychain } from "../platform/keychain.ts";
import { canonicalRecoveryCode } from "./recovery-code.ts";
import { deriveKey, newKey, seal, unseal } from "./seal.ts";

// OWASP's recommendation for scrypt: 128 MiB, which is freed at once.
const SCRYPT_COST = 2 ** 17;

const passphraseGuard = z.object({
  kind: z.literal("passphrase"),
  salt: z.base64(),
  cost: z.int().max(2 ** 20),
  wrapped: z.base64(),
});
const keychainGuard = z.object({ kind: z.literal("keychain"), account: z.string(), wrapped: z.base64() });

/** The master key, wrapped twice: by its everyday guard and by the recovery code. Nothing in it is secret. */
export const keyFile = z.object({
  version: z.literal(1, "it was written by a newer parrotscribe"),
  guard: z.discriminatedUnion("kind", [passphraseGuard, keychainGuard]),
  recovery: z.object({ wrapped: z.base64(), shown: z.boolean() }),
});
export type KeyFile = z.infer<typeof keyFile>;
export type Guard = KeyFile["guard"];

export const keyFilePath = (folder: string): string => join(folder, "keys.json");

export function readKeyFile(folder: string): KeyFile | undefined {
  return readJsonFile(keyFilePath(folder), keyFile, "Upgrade parrotscribe, or restore a backup.");
}

export function writeKeyFile(folder: string, keys: KeyFile): void {
  writeJsonFile(keyFilePath(folder), keys);
}

const wrap = (key: Buffer, masterKey: Buffer): string => seal(key, masterKey, "master key").toString("base64");
const unwrap = (key: Buffer, wrapped: string): Buffer | undefined =>
  unseal(key, Buffer.from(wrapped, "base64"), "master key");
const recoveryKey = (code: string): Buffer => deriveKey(Buffer.from(canonicalRecoveryCode(code)), "recovery");

function stretch(passphrase: string, salt: string, cost: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose accents.
    scrypt(passphrase.normalize("NFKC"), salt, 32, { N: cost, maxmem: cost * 2048 }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

/** Guards the key with the passphrase or, without one, with a new keychain entry. */
export async function newGuard(masterKey: Buffer, passphrase: string | undefined): Promise<Guard> {
  if (passphrase !== undefined) {
    if (passphrase.length < limits.leastPassphraseChars) {
      throw new ProductError(
        "invalid_arguments",
        `Choose a passphrase of at least ${limits.leastPassphraseChars} characters.`,
      );
    }
    const salt = randomBytes(16).toString("base64");
    const wrapped = wrap(await stretch(passphrase, salt, SCRYPT_COST), masterKey);
    return { kind: "passphrase", salt, cost: SCRYPT_COST, wrapped };
  }
  const account = `library-${randomUUID()}`;
  const key = newKey();
  await keychain.set(account, key.toString("base64")).catch(() => {
    throw new ProductError(
      "invalid_arguments",
      "There is no unlocked system keychain here. Choose a passphrase instead.",
    );
  });
  return { kind: "keychain", account, wrapped: wrap(key, masterKey) };
}

export async function openGuard(guard: Guard, passphrase: string | undefined): Promise<Buffer> {
  const refuse = (cause: string): never => {
    throw new ProductError("library_unavailable", `${cause}, or run \`parrotscribe recover\` with your recovery code.`);
  };
  if (guard.kind === "passphrase") {
    if (passphrase === undefined)
      return refuse("The library is locked. Run `parrotscribe unlock`, set PARROTSCRIBE_PASSPHRASE");
    const masterKey = unwrap(await stretch(passphrase, guard.salt, guard.cost), guard.wrapped);
    return masterKey ?? refuse("That passphrase is wrong, so the library was not unlocked. Try again");
  }
  const stored = await keychain
    .get(guard.account)
    .catch(() => refuse("The system keychain is locked or not running. Unlock it and run `parrotscribe unlock`"));
  const masterKey = stored === undefined ? undefined : unwrap(Buffer.from(stored, "base64"), guard.wrapped);
  return masterKey ?? refuse("The system keychain does not hold this library's key. Restore the keychain");
}

export function wrapForRecovery(masterKey: Buffer, code: string): string {
  return wrap(recoveryKey(code), masterKey);
}

export function openWithRecoveryCode(keys: KeyFile, code: string): Buffer {
  const masterKey = unwrap(recoveryKey(code), keys.recovery.wrapped);
  if (masterKey) return masterKey;
  throw new ProductError(
    "library_unavailable",
    "That recovery code is wrong. Check its 32 characters; only the newest code works.",
  );
}

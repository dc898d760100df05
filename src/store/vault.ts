import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { ProductError } from "../contract/errors.ts";
import type { LibraryState } from "../contract/operations/app.ts";
import type { Core } from "../platform/core.ts";
import { explain } from "../platform/failures.ts";
import { keychain } from "../platform/keychain.ts";
import { Turns } from "../platform/turns.ts";
import * as keyFile from "./key-file.ts";
import { mendTornPages } from "./pages/remnants.ts";
import { newRecoveryCode } from "./recovery-code.ts";
import { newKey } from "./seal.ts";
import { databaseKey, databasePath, Store } from "./store.ts";

const NOT_SET_UP =
  "Encryption is not set up yet. Run `parrotscribe setup` in a terminal, or set PARROTSCRIBE_PASSPHRASE.";

function missing(path: string): ProductError {
  return new ProductError(
    "library_unavailable",
    `${path} is missing. Put it back, or run \`parrotscribe restore\` with a backup.`,
  );
}

/** Takes a library from set-up or locked to open, and holds the services that `build` makes for the open one. */
export class Vault<Library extends { store: Store; close(): Promise<void> }> {
  #library: Library | undefined;
  #problem: string | undefined;
  #changes = 0;
  readonly #turns = new Turns();
  readonly #folder: string;

  constructor(
    private readonly core: Core,
    private readonly build: (store: Store) => Library,
  ) {
    this.#folder = core.home.library;
  }

  get state(): LibraryState {
    if (this.#library) return "ready";
    if (this.#changes > 0) return "initializing";
    return this.#exists() ? "locked" : "setup_required";
  }

  /** Why the last attempt to open failed. */
  get problem(): string | undefined {
    return this.#library ? undefined : this.#problem;
  }

  get ifOpen(): Library | undefined {
    return this.#library;
  }

  get library(): Library {
    if (this.#library) return this.#library;
    const reasons = {
      initializing: "The library is opening. Try again in a moment.",
      setup_required: NOT_SET_UP,
      locked: this.#problem ?? "The library is locked. Run `parrotscribe unlock`.",
    };
    throw new ProductError("library_unavailable", reasons[this.state as keyof typeof reasons]);
  }

  /** The wrapped keys, or `undefined` when there are none that can be read. */
  get keys(): keyFile.KeyFile | undefined {
    try {
      return keyFile.readKeyFile(this.#folder);
    } catch {
      return undefined;
    }
  }

  /** Returns the recovery code. With `shown` false the caller discards it, and the owner is asked to make another. */
  setUp(passphrase: string | undefined, shown: boolean): Promise<string> {
    return this.#inTurn(async () => {
      if (this.#exists()) {
        throw new ProductError(
          "not_permitted",
          "This home has a library already. Run `parrotscribe unlock` to open it.",
        );
      }
      const masterKey = newKey();
      const code = newRecoveryCode();
      const guard = await keyFile.newGuard(masterKey, passphrase);
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // First, so that keys without a database always mean a loss, and never a set-up cut short.
      writeFileSync(databasePath(this.#folder), "");
      const recovery = { wrapped: keyFile.wrapForRecovery(masterKey, code), shown };
      keyFile.writeKeyFile(this.#folder, { version: 1, guard, recovery });
      this.#open(masterKey);
      return code;
    });
  }

  unlock(passphrase: string | undefined): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#library) this.#open(await keyFile.openGuard(this.#requireKeys().guard, passphrase));
    });
  }

  recover(code: string, passphrase: string | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const masterKey = keyFile.openWithRecoveryCode(this.#requireKeys(), code);
      await this.#replaceGuard(masterKey, passphrase);
      if (!this.#library) this.#open(masterKey);
    });
  }

  changeGuard(passphrase: string | undefined): Promise<void> {
    const { masterKey } = this.library.store;
    return this.#inTurn(() => this.#replaceGuard(masterKey, passphrase));
  }

  newRecoveryCode(): Promise<string> {
    const { masterKey } = this.library.store;
    return this.#inTurn(async () => {
      const code = newRecoveryCode();
      const recovery = { wrapped: keyFile.wrapForRecovery(masterKey, code), shown: true };
      keyFile.writeKeyFile(this.#folder, { ...this.#requireKeys(), recovery });
      return code;
    });
  }

  /** Closes the library, lets `swap` change its files, and opens it with the master key that `swap` returns. */
  replace(swap: () => Promise<Buffer>): Promise<void> {
    return this.#inTurn(async () => {
      const before = this.#library?.store.masterKey;
      await this.#close();
      const masterKey = await swap().catch((error: unknown) => {
        if (before) this.#open(before);
        throw error;
      });
      this.#open(masterKey);
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#close());
  }

  async #close(): Promise<void> {
    const library = this.#library;
    await library?.close();
    this.#library = undefined;
    library?.store.close();
  }

  // A database without its keys still counts: new keys would bury it for good.
  #exists(): boolean {
    return existsSync(keyFile.keyFilePath(this.#folder)) || Boolean(this.#databaseBytes());
  }

  #databaseBytes(): number | undefined {
    return statSync(databasePath(this.#folder), { throwIfNoEntry: false })?.size;
  }

  #requireKeys(): keyFile.KeyFile {
    const keys = keyFile.readKeyFile(this.#folder);
    if (keys) return keys;
    throw this.#exists()
      ? missing(keyFile.keyFilePath(this.#folder))
      : new ProductError("library_unavailable", NOT_SET_UP);
  }

  async #replaceGuard(masterKey: Buffer, passphrase: string | undefined): Promise<void> {
    const keys = this.#requireKeys();
    keyFile.writeKeyFile(this.#folder, { ...keys, guard: await keyFile.newGuard(masterKey, passphrase) });
    // The old entry opens nothing in this file any more, so a keychain that is gone is no failure.
    if (keys.guard.kind === "keychain") await keychain.delete(keys.guard.account).catch(() => {});
  }

  #open(masterKey: Buffer): void {
    // An empty database in place of a lost one would pass for the library, and its audio would be swept away.
    const sizeBytes = this.#databaseBytes();
    const holdsMore = readdirSync(this.#folder).some((file) => /^(audio|search\.db)$/.test(file));
    if (sizeBytes === undefined || (sizeBytes === 0 && holdsMore)) throw missing(databasePath(this.#folder));
    mendTornPages(databasePath(this.#folder), databaseKey(masterKey));
    const store = new Store(this.#folder, masterKey, this.core.events);
    try {
      this.#library = this.build(store);
    } catch (error) {
      store.close();
      throw error;
    }
  }

  /** Changes of the keys take turns, so that two of them never work from the same old file. */
  async #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    this.#changes++;
    try {
      return await this.#turns.take(change);
    } catch (error) {
      const failure = explain(error);
      this.#problem = failure.message;
      throw failure;
    } finally {
      this.#changes--;
      this.core.events.emit({ type: "changed", topic: "status" });
    }
  }
}

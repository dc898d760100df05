import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { ProductError } from "../contract/errors.ts";
import { type ConfigFormat, type Entry, isEntry } from "./config-format.ts";
import { jsonConfig } from "./json-config.ts";
import { tomlConfig } from "./toml-config.ts";

const ENTRY_NAME = "parrotscribe";
const BOM = "\uFEFF";
// Claude Code keeps its history in the same file.
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A link stays a link, also when its file is yet to be made. */
function targetOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

/** A host's configuration as it is now. Hosts write to it too, so open it afresh for each change. */
export class ConfigFile {
  readonly #format: ConfigFormat;
  readonly #bom: string;
  readonly #text: string;
  readonly #settings: Entry;

  constructor(
    readonly path: string,
    private readonly section: string,
  ) {
    this.#format = path.endsWith(".toml") ? tomlConfig : jsonConfig;
    const whole = this.#attempt(() => this.#read());
    this.#text = whole.startsWith(BOM) ? whole.slice(1) : whole;
    // Some hosts cannot read past a byte order mark, so a file that held nothing else loses it.
    this.#bom = whole.startsWith(BOM) && this.#text.trim() ? BOM : "";
    this.#settings = this.#attempt(() => this.#format.parse(this.#text));
    const servers = this.#settings[section];
    if (servers !== undefined && !isEntry(servers)) throw this.#refusal(`"${section}" does not hold servers by name`);
  }

  get entry(): Entry | undefined {
    const entry = (this.#settings[this.section] as Entry | undefined)?.[ENTRY_NAME];
    return isEntry(entry) ? entry : undefined;
  }

  /** Sets our entry, or removes it. */
  write(entry: Entry | undefined): void {
    if (isDeepStrictEqual(plain(entry), plain(this.entry))) return;
    const edited = this.#format.edit(this.#text, this.section, ENTRY_NAME, entry);
    if (!this.#holdsOnlyChange(edited, entry)) {
      const remedy = `Give each server a block of its own under "${this.section}"`;
      throw this.#refusal("its servers are written in a form that cannot be edited safely", remedy);
    }
    this.#attempt(() => {
      const target = targetOf(this.path);
      const found = statSync(target, { throwIfNoEntry: false });
      // Renaming over a file needs no leave from the file, so its owner's wish is checked here.
      if (found && (found.mode & 0o200) === 0) throw Object.assign(new Error(), { code: "EACCES" });
      if (found) accessSync(target, constants.W_OK);
      mkdirSync(dirname(target), { recursive: true });
      writeFileAtomic.sync(target, this.#bom + edited);
    });
  }

  #holdsOnlyChange(edited: string, entry: Entry | undefined): boolean {
    const withEntry = (settings: Entry, change: Entry): unknown =>
      plain({ ...settings, [this.section]: { ...(settings[this.section] as Entry), ...change } });
    try {
      return isDeepStrictEqual(
        withEntry(this.#format.parse(edited), {}),
        withEntry(this.#settings, { [ENTRY_NAME]: entry }),
      );
    } catch {
      return false;
    }
  }

  #read(): string {
    const found = statSync(this.path, { throwIfNoEntry: false });
    if (!found) return "";
    if (!found.isFile()) throw this.#refusal("it is not a file", "Move it away");
    if (found.size > MAX_FILE_BYTES) throw this.#refusal("it is larger than 64 MiB", "Make it smaller");
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(this.path));
  }

  #attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (error instanceof SyntaxError) throw this.#refusal(error.message);
      if (error instanceof RangeError) throw this.#refusal("it is nested too deeply");
      if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw this.#refusal("it is not UTF-8 text", "Save it as UTF-8");
      if (/^(EACCES|EPERM|EROFS)$/.test(code))
        throw this.#refusal("it or its folder is read-only or another user's", "Make it writable");
      if (/^(ELOOP|ENOTDIR|EEXIST)$/.test(code)) throw this.#refusal("its path runs through a file or a loop of links");
      throw error;
    }
  }

  #refusal(cause: string, remedy = "Correct that"): ProductError {
    return new ProductError("invalid_arguments", `${this.path} was left as it is: ${cause}. ${remedy}, and try again.`);
  }
}

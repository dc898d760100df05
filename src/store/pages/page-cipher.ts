import { randomBytes } from "node:crypto";
import { poly1305 } from "@noble/ciphers/_poly1305.js";
import { chacha20 } from "@noble/ciphers/chacha.js";

// The layout of SQLite3 Multiple Ciphers' "chacha20" scheme: content, a 16-byte nonce, a 16-byte tag.
export const PAGE_BYTES = 4096;
export const CONTENT_BYTES = PAGE_BYTES - 32;
const TAG_OFFSET = PAGE_BYTES - 16;
const BLOCK_BYTES = 64;
/** The first page starts with a salt and part of SQLite's header, in the clear. */
const FIRST_PAGE_CLEAR_BYTES = 24;

/** One page as it lies on disk. Pages are numbered from 1. */
export class SealedPage {
  readonly #nonce: Buffer;
  readonly #counter: number;
  readonly #keys: Uint8Array;

  constructor(
    readonly bytes: Buffer,
    readonly number: number,
    private readonly databaseKey: Uint8Array,
  ) {
    this.#nonce = bytes.subarray(CONTENT_BYTES, CONTENT_BYTES + 12);
    this.#counter = (bytes.readUInt32LE(CONTENT_BYTES + 12) ^ number) >>> 0;
    this.#keys = chacha20(databaseKey, this.#nonce, new Uint8Array(BLOCK_BYTES), undefined, this.#counter);
  }

  get isAuthentic(): boolean {
    return this.bytes.subarray(TAG_OFFSET).equals(this.#tag());
  }

  /** False for the one page in 30 million whose block counter wraps, which the cipher library refuses to do. */
  get canOpen(): boolean {
    return this.#counter < 2 ** 32 - 128;
  }

  /** Decrypts part of the content, without checking the tag. */
  open(from = 0, to = CONTENT_BYTES): Buffer {
    const clear = this.number === 1 ? FIRST_PAGE_CLEAR_BYTES : 0;
    if (from < clear) return Buffer.concat([this.bytes.subarray(from, clear), this.open(clear, to)]);
    const block = Math.floor((from - clear) / BLOCK_BYTES);
    const start = clear + block * BLOCK_BYTES;
    const sealed = this.bytes.subarray(start, to);
    const plain = chacha20(this.#keys.subarray(32), this.#nonce, sealed, undefined, this.#counter + 1 + block);
    return Buffer.from(plain.buffer, plain.byteOffset + from - start, to - from);
  }

  /** This page with other content, under a new nonce. */
  with(content: Buffer): SealedPage {
    const page = new SealedPage(Buffer.concat([content, randomBytes(32)]), this.number, this.databaseKey);
    if (!page.canOpen) return this.with(content);
    // A stream cipher seals as it opens.
    page.bytes.set(page.open());
    page.bytes.set(page.#tag(), TAG_OFFSET);
    return page;
  }

  #tag(): Uint8Array {
    return poly1305(this.bytes.subarray(0, TAG_OFFSET), this.#keys.subarray(0, 32));
  }
}

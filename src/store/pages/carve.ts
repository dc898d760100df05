import { CONTENT_BYTES } from "./page-cipher.ts";
import { type PageFile, pageCount, readPage } from "./page-file.ts";

export type Value = string | number | null | undefined;

// From SQLite's file format, for index b-trees, which is also what a WITHOUT ROWID table is.
const INTERIOR = 2;
const LEAF = 10;
const MAX_LOCAL = Math.floor(((CONTENT_BYTES - 12) * 64) / 255) - 23;
const MIN_LOCAL = Math.floor(((CONTENT_BYTES - 12) * 32) / 255) - 23;
const NUMBER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];

function contentOf(file: PageFile, number: number): Buffer | undefined {
  const page = number > 1 ? readPage(file, number) : undefined;
  return page?.isAuthentic && page.canOpen ? page.open() : undefined;
}

function varint(bytes: Buffer, at: number): [value: number, next: number] {
  let value = 0;
  let next = at;
  do value = value * 128 + (bytes[next] & 127);
  while (bytes[next++] > 127);
  return [value, next];
}

function payloadAt(file: PageFile, page: Buffer, cell: number): Buffer | undefined {
  const [size, start] = varint(page, cell);
  if (size <= MAX_LOCAL) return page.subarray(start, start + size);
  const fitted = MIN_LOCAL + ((size - MIN_LOCAL) % (CONTENT_BYTES - 4));
  const local = fitted <= MAX_LOCAL ? fitted : MIN_LOCAL;
  const parts = [page.subarray(start, start + local)];
  for (let have = local, next = page.readUInt32BE(start + local); have < size; have += CONTENT_BYTES - 4) {
    const overflow = contentOf(file, next);
    if (!overflow) return undefined;
    parts.push(overflow.subarray(4));
    next = overflow.readUInt32BE(0);
  }
  return Buffer.concat(parts, size);
}

/** Only text, nulls and integers of up to six bytes are read. Other values come as `undefined`. */
function valuesOf(record: Buffer): Value[] {
  const values: Value[] = [];
  const [headerBytes, firstType] = varint(record, 0);
  for (let typeAt = firstType, at = headerBytes; typeAt < headerBytes; ) {
    const [type, next] = varint(record, typeAt);
    const size = NUMBER_BYTES[type] ?? Math.floor((type - 12) / 2);
    if (type === 0) values.push(null);
    else if (type <= 5) values.push(record.readIntBE(at, size));
    else if (type === 8 || type === 9) values.push(type - 8);
    else values.push(type > 12 && type % 2 === 1 ? record.toString("utf8", at, at + size) : undefined);
    typeAt = next;
    at += size;
  }
  return values;
}

/** Every row of every index and WITHOUT ROWID table, straight from the sound pages, whether or not SQL can reach it. */
export function* carveRows(file: PageFile): Generator<Value[]> {
  for (let number = pageCount(file); number > 1; number--) {
    const page = contentOf(file, number);
    if (!page || (page[0] !== LEAF && page[0] !== INTERIOR)) continue;
    const childBytes = page[0] === INTERIOR ? 4 : 0;
    for (let index = 0; index < page.readUInt16BE(3); index++) {
      const record = payloadAt(file, page, page.readUInt16BE(8 + childBytes + 2 * index) + childBytes);
      if (record) yield valuesOf(record);
    }
  }
}

import {
  closeSync,
  existsSync,
  fsync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Database } from "../database.ts";
import { newKey } from "../seal.ts";
import { carveRows } from "./carve.ts";
import { withEmptyLog } from "./empty-log.ts";
import { whileFrozen } from "./frozen.ts";
import { mendPages } from "./mend.ts";
import { PAGE_BYTES } from "./page-cipher.ts";
import { pageCount, readPage, readPages } from "./page-file.ts";
import { mendTornPages, Remnants } from "./remnants.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  return { ...fs, fsync: vi.fn(fs.fsync) };
});

const GROUPS = 100;
const job = { signal: new AbortController().signal, onProgress: () => {} };
const alone = (work) => work();

function filledDatabase(longestRepeat = 40) {
  const folder = mkdtempSync(join(tmpdir(), "ps-pages-"));
  const [path, key] = [join(folder, "a.db"), newKey()];
  const database = new Database(path, key);
  database.connection.exec("CREATE TABLE lines (g INTEGER, n INTEGER, text TEXT, PRIMARY KEY (g, n)) WITHOUT ROWID");
  const repeats = fc.sample(fc.noBias(fc.integer({ min: 3, max: longestRepeat })), { seed: 5, numRuns: GROUPS * 30 });
  database.transaction(() => {
    for (const [index, repeat] of repeats.entries()) {
      const group = Math.floor(index / 30);
      database.sql("INSERT INTO lines VALUES (?, ?, ?)").run(group, index, `zq${group}x `.repeat(repeat));
    }
  });
  const file = { descriptor: openSync(path, "r+"), key };
  onTestFinished(() => {
    database.close();
    closeSync(file.descriptor);
    rmSync(folder, { recursive: true });
  });
  const rows = () => database.sql("SELECT * FROM lines").raw().all();
  return { database, file, path, rows };
}

/** Deletes most groups, and counts those that SQLite's own view of its pages still shows afterwards. */
async function groupsLeftBehind(database: Database, afterEach: () => Promise<void>): Promise<number> {
  let left = 0;
  for (let step = 0; step < GROUPS * 0.8; step++) {
    const group = (step * 37) % GROUPS;
    database.sql("DELETE FROM lines WHERE g = ?").run(group);
    await afterEach();
    if (database.connection.serialize().includes(`zq${group}x`)) left++;
  }
  return left;
}

test("secure_delete alone leaves deleted text in pages, and a wipe leaves none and changes no row", async () => {
  const plain = filledDatabase();
  expect(await groupsLeftBehind(plain.database, async () => {})).toBeGreaterThan(0);

  const { database, file, rows } = filledDatabase();
  const remnants = new Remnants(database, file, alone);
  expect(await groupsLeftBehind(database, () => remnants.wipe())).toBe(0);
  expect(rows()).toEqual(plain.rows());
  expect(database.connection.pragma("integrity_check", { simple: true })).toBe("ok");
});

test("writes during a wipe are all kept", async () => {
  const { database, file } = filledDatabase();
  await groupsLeftBehind(database, async () => {});
  const remnants = new Remnants(database, file, alone);
  let written = 0;
  const add = database.sql("INSERT INTO lines VALUES (?, ?, ?)");
  const writer = setInterval(() => add.run((written * 7) % GROUPS, -++written, "live ".repeat(50)), 0);
  while (written < 300) await remnants.wipe();
  clearInterval(writer);
  database.connection.pragma("shrink_memory");
  expect(database.sql("SELECT count(*) FROM lines WHERE n < 0").pluck().get()).toBe(written);
  expect(database.connection.pragma("integrity_check", { simple: true })).toBe("ok");
});

test("a wipe changes the file only while readers are held off", async () => {
  const { database, file } = filledDatabase();
  await groupsLeftBehind(database, async () => {});
  const bytes = () => readPages(file, 1, pageCount(file));
  const before = await withEmptyLog(database, bytes);
  let seenByReaders = before;
  await new Remnants(database, file, async (work) => {
    expect(bytes().equals(seenByReaders)).toBe(true);
    await work();
    seenByReaders = bytes();
  }).wipe();
  expect(bytes().equals(seenByReaders)).toBe(true);
  expect(bytes().equals(before)).toBe(false);
});

test("a page torn by a power cut during a wipe is put back at the next start", async () => {
  const { database, file, path, rows } = filledDatabase();
  await groupsLeftBehind(database, async () => {});
  const before = rows();
  vi.mocked(fsync).mockImplementationOnce((_descriptor, done) => done(new Error("power cut")));
  await expect(new Remnants(database, file, alone).wipe()).rejects.toThrow("power cut");
  const journal = readFileSync(`${path}-wipe`);
  const torn = journal.readUInt32BE(0);
  writeSync(file.descriptor, Buffer.alloc(512), 0, 512, (torn - 1) * PAGE_BYTES);
  writeFileSync(`${path}-wipe`, journal.subarray(0, Math.max(4 + PAGE_BYTES, journal.length - 9)));

  mendTornPages(path, file.key);
  expect(readPage(file, torn)?.isAuthentic).toBe(true);
  expect(rows()).toEqual(before);
  expect(existsSync(`${path}-wipe`)).toBe(false);
});

test("a frozen file stays as it is while writes go on", async () => {
  const { database, file } = filledDatabase();
  await whileFrozen(database, file.key, async () => {
    const before = readPages(file, 1, pageCount(file));
    database.sql("UPDATE lines SET text = text || 'more'").run();
    database.connection.pragma("wal_checkpoint(PASSIVE)");
    expect(readPages(file, 1, pageCount(file)).equals(before)).toBe(true);
  });
});

test("a flipped bit is put right in a page's header, content, nonce or tag", async () => {
  const { database, file, path } = filledDatabase();
  const before = await withEmptyLog(database, () => readFileSync(path));
  for (const offset of [17, PAGE_BYTES + 700, 3 * PAGE_BYTES - 20, 4 * PAGE_BYTES - 1]) {
    writeSync(file.descriptor, Buffer.from([before[offset] ^ 0x20]), 0, 1, offset);
  }
  expect(await mendPages(file, job)).toEqual({ mendedPages: 4, damagedPages: 0 });
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("carving finds every row, long ones too", async () => {
  const { database, file, rows } = filledDatabase(1500);
  const carved = await withEmptyLog(database, () => [...carveRows(file)]);
  expect(carved.sort((a, b) => Number(a[1]) - Number(b[1]))).toEqual(rows());
});

import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { seedAudio, tone } from "../../../test/support/audio.ts";
import { scratchStore, seedSession } from "../../../test/support/library.ts";
import { Database } from "../../store/database.ts";
import { PAGE_BYTES } from "../../store/pages/page-cipher.ts";
import { readPages } from "../../store/pages/page-file.ts";
import { databaseKey, databasePath } from "../../store/store.ts";
import { addComment } from "../comments.ts";
import { salvage } from "./salvage-job.ts";

const SESSIONS = 120;
const LINES = 20;
const store = scratchStore();
const pages = { descriptor: openSync(databasePath(store.folder), "r+"), key: databaseKey(store.masterKey) };

beforeAll(async () => {
  store.connection.pragma("synchronous = OFF");
  for (let number = 0; number < SESSIONS; number++) {
    const lines = Array.from({ length: LINES }, (_, line): [string, string] => [
      `Person ${line % 3}`,
      `Line ${line} of meeting ${number}. `.repeat(4),
    ]);
    const session = seedSession(store, { title: `Meeting ${number} `.repeat(5), lines, tags: ["a"] });
    addComment(store, session, { author: "Owner", byAgent: false, text: "A recap. ".repeat(20) });
    if (number === 0) await seedAudio(store, session, { M: tone(0.5) });
  }
  store.connection.pragma("wal_checkpoint(TRUNCATE)");
});
afterAll(() => {
  store.dispose();
  closeSync(pages.descriptor);
});

/** Salvages with one page destroyed: the root of a table or index, or its second leaf. */
function salvageWithout(name: string, which: "root" | "leaf") {
  const where = which === "root" ? "path = '/'" : "pagetype = 'leaf' LIMIT 1 OFFSET 1";
  const { pageno, ncell } = store
    .sql<{ pageno: number; ncell: number }>(`SELECT * FROM dbstat WHERE name = ? AND ${where}`)
    .get(name) as never;
  const sound = readPages(pages, pageno, 1);
  const write = (bytes: Buffer) => writeSync(pages.descriptor, bytes, 0, PAGE_BYTES, (pageno - 1) * PAGE_BYTES);
  write(Buffer.alloc(PAGE_BYTES));
  try {
    const path = join(store.folder, "salvaged.db");
    const losses = salvage(
      { folder: store.folder, pages, path },
      { signal: new AbortController().signal, onProgress: () => {} },
    );
    const fresh = new Database(path, pages.key);
    const count = (from: string) => fresh.sql(`SELECT count(*) FROM ${from}`).pluck().get();
    expect([
      fresh.connection.pragma("integrity_check", { simple: true }),
      fresh.connection.pragma("foreign_key_check"),
    ]).toEqual(["ok", []]);
    const counts = {
      sessions: count("sessions"),
      private: count("sessions WHERE private"),
      segments: count("segments g JOIN session_speakers p ON p.key = g.speaker_key"),
      comments: count("comments"),
      withAudio: count("sessions WHERE has_audio AND id NOT LIKE 'salvaged%'"),
    };
    fresh.close();
    return { losses, counts, rowsOnPage: ncell as number };
  } finally {
    write(sound);
  }
}

const WHOLE = { sessions: SESSIONS, private: 0, segments: SESSIONS * LINES, comments: SESSIONS, withAudio: 1 };

test.each(["root", "leaf"] as const)("a destroyed %s of the text costs only the rows on that page", (which) => {
  const { losses, counts, rowsOnPage } = salvageWithout("segments", which);
  expect(counts).toEqual({ ...WHOLE, segments: WHOLE.segments - rowsOnPage });
  expect(losses.sessions.reduce((sum, { lostSegments }) => sum + lostSegments, 0)).toBe(rowsOnPage);
});

test.each(["root", "leaf"] as const)(
  "text and audio outlive a destroyed %s of the sessions, as private ones",
  (which) => {
    const { losses, counts, rowsOnPage } = salvageWithout("sessions", which);
    const untitledCount = which === "root" ? SESSIONS : rowsOnPage;
    expect([counts, losses.untitledCount]).toEqual([{ ...WHOLE, private: untitledCount }, untitledCount]);
  },
);

test("comments on both sides of a destroyed page are kept", () => {
  const { losses, counts, rowsOnPage } = salvageWithout("comments", "leaf");
  expect([counts, losses.tables]).toEqual([{ ...WHOLE, comments: SESSIONS - rowsOnPage }, ["comments"]]);
});

test.each(["session_speakers", "audio_tracks", "sessions_by_start", "search_changes"])(
  "without the root of %s, all text and audio are kept",
  (name) => {
    expect(salvageWithout(name, "root").counts).toEqual(WHOLE);
  },
);

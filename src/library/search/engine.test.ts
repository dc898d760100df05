import { copyFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plainPages } from "../../../test/search/plain-pages.ts";
import { scratchEngine } from "../../../test/search/scratch-engine.ts";
import { Database } from "../../store/database.ts";
import { addComment, deleteComment } from "../comments.ts";
import { appendSegments, correctSegment, readSegments, speakerKeyFor } from "../segments.ts";
import { setTags, updateSession } from "../sessions.ts";
import { SearchEngine } from "./engine.ts";

test("every kind of change shows in the next search", () => {
  const { store, say, search } = scratchEngine();
  const session = say("apple", { title: "Kickoff", state: "recording" });
  const holds = () =>
    ["apple", "pear", "plum", "kickoff", "review", "anna", "omar", "recap", "finance"].filter(
      (word) => search(word).totalCount,
    );
  expect(holds()).toEqual(["apple", "kickoff", "anna"]);
  const speakerKey = speakerKeyFor(store, session, "Anna");
  appendSegments(store, session, [{ startMs: 5000, endMs: 6000, source: "M", speakerKey, text: "pear" }]);
  expect(holds()).toEqual(["apple", "pear", "kickoff", "anna"]);
  correctSegment(store, session, 1, "plum");
  expect(holds()).toEqual(["pear", "plum", "kickoff", "anna"]);
  updateSession(store, session, { title: "Review" });
  expect(holds()).toEqual(["pear", "plum", "review", "anna"]);
  store.sql("UPDATE session_speakers SET label = 'Omar'").run();
  expect(holds()).toEqual(["pear", "plum", "review", "omar"]);
  const { commentId } = addComment(store, session, { author: "Owner", byAgent: false, text: "recap" });
  expect(holds()).toContain("recap");
  deleteComment(store, session, commentId);
  expect(holds()).not.toContain("recap");
  setTags(store, session, ["finance"]);
  expect(holds()).toContain("finance");
  store.sql("DELETE FROM segments WHERE segment = 1").run();
  expect(search("pear").sessions[0]).toMatchObject({ segment: 2, excerpt: "pear" });
  expect(search("pear", {}, {}).totalCount).toBe(1);
  updateSession(store, session, { private: 1 });
  expect(search("pear", {}, {}).totalCount).toBe(0);
  store.sql("DELETE FROM sessions").run();
  expect(holds()).toEqual([]);
});

test("after any history of changes, merges and restarts, it finds what reading every transcript finds", () => {
  const words = fc
    .array(fc.constantFrom("ant", "bee", "cow", "doe", "elk"), { minLength: 1, maxLength: 4 })
    .map((list) => list.join(" "));
  const step = fc.tuple(fc.constantFrom("add", "add", "add", "edit", "delete", "settle", "reopen"), words, fc.nat());
  const { store, say, search, settle, reopen } = scratchEngine();
  const sessions: { key: number; id: string }[] = [];
  for (const [action, text, pick] of fc.sample(step, { seed: 1, numRuns: 300 })) {
    const index = pick % sessions.length;
    if (action === "add" || sessions.length === 0) sessions.push(say([text, `${"filler ".repeat(pick % 300)}${text}`]));
    else if (action === "edit") correctSegment(store, sessions[index], 1 + (pick % 2), text);
    else if (action === "delete") store.sql("DELETE FROM sessions WHERE key = ?").run(sessions.splice(index, 1)[0].key);
    else if (action === "settle") settle();
    else reopen();
    const expected = sessions.filter(({ key }) =>
      readSegments(store, key).some((segment) => segment.text.includes(text)),
    );
    const found = search(`"${text}"`, { limit: 200 }).sessions;
    expect(found.map(({ sessionId }) => sessionId).sort()).toEqual(expected.map(({ id }) => id).sort());
    for (const { excerpt } of found) expect(excerpt).toContain(text);
  }
});

test("deleted and corrected words leave the index and its log, even for someone with the key", () => {
  const { store, files, say, search, settle } = scratchEngine();
  const secret = (index: number) => `zq${index}secretqz`;
  const sessions = Array.from({ length: 40 }, (_, index) => {
    const filler = Array.from({ length: 400 }, (_, word) => `w${word * (index + 1)}`).join(" ");
    const session = say(`${secret(index)} ${filler}`);
    if (index % 3 === 0) settle();
    return session;
  });
  search("w1");
  const remaining = () => {
    const plain = plainPages(files.indexPath, files.indexKey);
    return sessions.map((_, index) => plain.includes(secret(index)));
  };
  expect(remaining()).not.toContain(false);
  expect(readFileSync(files.indexPath).includes("secret")).toBe(false);
  for (const [index, session] of sessions.entries()) {
    if (index % 4 === 0) store.sql("DELETE FROM sessions WHERE key = ?").run(session.key);
    if (index % 4 === 2) correctSegment(store, session, 1, "redacted");
  }
  settle();
  expect(remaining()).toEqual(sessions.map((_, index) => index % 2 === 1));
});

// The catalogue takes the first five pages.
const POSTINGS_START = 5 * 4096;
const scramble = (from: number) => (path: string) => {
  const bytes = readFileSync(path);
  expect(bytes.length).toBeGreaterThan(from);
  writeFileSync(path, bytes.fill(7, from));
};

test.each<[string, (path: string, key: Uint8Array) => void]>([
  ["missing", (path) => rmSync(path)],
  ["cut short", (path) => truncateSync(path, 10_000)],
  ["garbage", scramble(0)],
  ["damaged in its postings", scramble(POSTINGS_START)],
  [
    "of another format",
    (path, key) => {
      const database = new Database(path, key);
      database.connection.exec("PRAGMA user_version = 99; DROP TABLE layouts");
      database.close();
    },
  ],
])("an index that is %s is made again", (_, harm) => {
  const { files, say, search, settle, reopen } = scratchEngine();
  for (let index = 0; index < 5; index++) say("the budget");
  settle();
  reopen(() => harm(files.indexPath, files.indexKey));
  expect(search("budget")).toMatchObject({ totalCount: 5, unavailableSessionCount: 0 });
});

test("a check notices damage that no search has met", () => {
  const { files, say, check, settle, reopen } = scratchEngine();
  say("the budget");
  settle();
  expect(check()).toMatchObject({ sound: true, sessionCount: 1 });
  reopen(() => scramble(POSTINGS_START)(files.indexPath));
  expect(check().sound).toBe(false);
});

test("an index from another time is brought into line with the library", () => {
  const { store, files, say, search, settle, reopen } = scratchEngine();
  const kept = say("apple");
  const lost = say("pear");
  settle();
  reopen(() => copyFileSync(files.indexPath, `${files.indexPath}.old`));
  correctSegment(store, kept, 1, "plum");
  // As in a restored backup, which has no note of a later session.
  store.sql("DELETE FROM sessions WHERE key = ?").run(lost.key);
  store.sql("DELETE FROM search_changes WHERE session_key = ?").run(lost.key);
  settle();
  reopen(() => copyFileSync(`${files.indexPath}.old`, files.indexPath));
  expect(["apple", "pear", "plum"].map((word) => search(word).totalCount)).toEqual([0, 0, 1]);
  settle();
  expect(plainPages(files.indexPath, files.indexKey).includes("pear")).toBe(false);
});

test("while more than one batch is behind, a search reports progress instead of part of an answer", () => {
  const { files, say, search } = scratchEngine();
  for (let index = 0; index < 8; index++) say(Array(100).fill("a ".repeat(5000)));
  const engine = new SearchEngine(files);
  const first = engine.sessions({ viewer: "owner", query: { query: "a", limit: 1, offset: 0, sort: "newest" } });
  engine.close();
  expect(first).toMatchObject({ done: false, progress: { done: 6, total: 8 } });
  expect(search("a", { limit: 1 }).totalCount).toBe(8);
});

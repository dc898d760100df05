import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { scratchStore, seedSession } from "../../../test/support/library.ts";
import { zipOf } from "./destinations.ts";
import { exportAll } from "./exports.ts";

test("a zip of all sessions has a file for each, and names any that could not be read", async () => {
  const store = scratchStore();
  onTestFinished(store.dispose);
  const startedAtMs = new Date(2026, 0, 2, 3, 4).getTime();
  const sessions = ["Möte", "MÖTE", "Gone"].map((title) =>
    seedSession(store, { title, startedAtMs, lines: [["Ana", title]] }),
  );
  const exported = exportAll(store, "txt");
  store.sql("DELETE FROM sessions WHERE title = 'Gone'").run();
  const files = unzipSync(await buffer(zipOf(exported)));
  expect(strFromU8(files["2026-01-02 03.04 Möte.txt"])).toContain("[0:00] Ana: Möte");
  expect(strFromU8(files[`2026-01-02 03.04 MÖTE ${sessions[1].id}.txt`])).toContain("[0:00] Ana: MÖTE");
  expect(strFromU8(files["INCOMPLETE.txt"])).toMatch(/^2026-01-02 03.04 Gone.txt: The session was deleted/);
});

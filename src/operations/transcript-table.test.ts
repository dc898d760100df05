import { decode } from "@toon-format/toon";
import fc from "fast-check";
import { expect, test } from "vitest";
import { transcriptTable } from "./transcript-table.ts";

test("any speech and any name come back from the reference decoder as the same text in the same cell", () => {
  const hostile = fc.constantFrom(
    ",",
    "\n",
    "\r",
    '"',
    "\\",
    ":",
    "- ",
    "# ",
    "[2|]{a}:",
    "true",
    "null",
    "12",
    " ",
    "\u2028",
  );
  const text = fc.array(fc.oneof(hostile, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));
  const property = fc.property(fc.array(fc.record({ speaker: text, text }), { minLength: 1 }), (lines) => {
    const rows = lines.map((line, index) => ({
      segment: index + 1,
      startMs: index * 1000 + 999,
      source: "M",
      ...line,
    }));
    const expected = lines.map((line, index) => ({ segment: index + 1, at: index, source: "M", ...line }));
    expect(decode(transcriptTable(rows))).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("no rows make an empty string", () => {
  expect(transcriptTable([])).toBe("");
});

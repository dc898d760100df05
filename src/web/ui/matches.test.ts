import fc from "fast-check";
import { expect, test } from "vitest";
import { matcherOf } from "./matches.ts";

const found = (text: string, terms: string[], wholeWords = false) =>
  matcherOf(terms, { wholeWords })(text).map(({ start, end }) => text.slice(start, end));

test("case, accents and the kind of apostrophe do not matter, and symbols are literal", () => {
  expect(found("İzmir’s CAFÉ, ΟΔΌΣ 😀 (a+b)", ["izmir's", "cafe", "οδος", "(a+b)"])).toEqual([
    "İzmir’s",
    "CAFÉ",
    "ΟΔΌΣ",
    "(a+b)",
  ]);
  expect(found("anything", ["", "."])).toEqual([]);
});

test("whole words respect edges only in scripts that have them", () => {
  expect(found("because of us", ["us"])).toHaveLength(2);
  expect(found("because of us", ["us"], true)).toHaveLength(1);
  expect(found("今日のAI会議です", ["会議"], true)).toEqual(["会議"]);
});

test("a word is found at its true place after any text", () => {
  const check = (before: string) => found(`${before} needle`, ["needle"]).at(-1) === "needle";
  fc.assert(fc.property(fc.string({ unit: "binary" }), check), { seed: 1, numRuns: 500 });
});

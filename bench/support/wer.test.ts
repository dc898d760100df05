import { expect, test } from "vitest";
import { normalise, wordErrorPercent } from "./wer.ts";

test("case, punctuation, hesitations and the writing of numbers do not count", () => {
  expect(normalise("Um, Mr. O'Neil paid 1,250.")).toEqual(
    normalise("MISTER ONEIL PAID ONE THOUSAND TWO HUNDRED FIFTY"),
  );
  expect(normalise("Sex, 7, 8.", "sv")).toEqual(["sex", "sju", "åtta"]);
});

test("a substitution, a deletion and an insertion each count once", () => {
  expect(wordErrorPercent([{ reference: "a b c d e f g h i j", hypothesis: "a x c e f g h i j k" }])).toBe(30);
});

test("Japanese is scored by character", () => {
  expect(wordErrorPercent([{ reference: "今日は 晴れ。", hypothesis: "今日わ晴れ", language: "ja" }])).toBe(20);
});

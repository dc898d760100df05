import { expect, test } from "vitest";
import { delaysMs } from "./delays.ts";

test("a delay runs to the update that holds the utterance's last word, even a misheard one", () => {
  const utterances = [
    { text: "one two three", endMs: 1000 },
    { text: "four five", endMs: 4000 },
  ];
  const updates = [
    { atMs: 900, text: "One two" },
    { atMs: 3500, text: "One two tree. Four" },
    { atMs: 4300, text: "One two tree. Four five." },
  ];
  expect(delaysMs(utterances, updates)).toEqual([2500, 300]);
});

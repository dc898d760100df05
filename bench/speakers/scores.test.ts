import { expect, test } from "vitest";
import { diarizationError, rightWords } from "./scores.ts";

const span = (speaker: string, from: number, to: number) => ({ speaker, startMs: from * 1000, endMs: to * 1000 });

test("diarization error adds missed, invented and confused speech", () => {
  const reference = [span("a", 0, 10), span("b", 9, 14)];
  const turns = [span("x", 0, 10), span("y", 10, 12), span("z", 12, 17)];
  expect(diarizationError(reference, turns)).toEqual({ errorMs: 1000 + 3000 + 2000, speechMs: 15_000 });
});

test("merged or split speakers lose words, whatever the labels are called", () => {
  const words = [span("a", 0, 1), span("a", 1, 2), span("a", 2, 3), span("b", 3, 4)];
  expect(rightWords(words, [span("b", 0, 3), span("a", 3, 4)])).toBe(4);
  expect(rightWords(words, [span("x", 0, 4)])).toBe(3);
  expect(rightWords(words, [span("x", 0, 1), span("y", 1, 2), span("z", 2, 3), span("w", 3, 4)])).toBe(2);
});

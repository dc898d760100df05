import { expect, test } from "vitest";
import { loopLength } from "./loops.ts";

const times = (count, ids) => Array(count).fill(ids).flat();

test("a loop is found, with all but its first round to cut", () => {
  expect(loopLength([9, 8, ...times(3, [1, 2, 3, 4, 5, 6])])).toBe(12);
  expect(loopLength([9, ...times(16, [1])])).toBe(15);
});

test("the repetitions of ordinary speech are none", () => {
  expect(loopLength(times(5, [1, 2]))).toBe(0);
  expect(loopLength(times(2, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]))).toBe(0);
});

import { expect, test } from "vitest";
import { pageHolding, segmentAt } from "./view.ts";

test("the spoken line is the one that began last, whatever its number", () => {
  const spans: [number, number, number][] = [
    [1000, 2000, 0],
    [5000, 6000, 0],
    [3000, 9000, 1],
  ];
  expect([0, 1000, 3500, 5500].map((atMs) => segmentAt({ speakers: ["a", "b"], spans }, atMs))).toEqual([
    undefined,
    1,
    3,
    2,
  ]);
});

test("every line of a page asks for the same page", () => {
  expect([1, 100, 101].map((segment) => pageHolding("id", segment).sinceSegment)).toEqual([1, 1, 101]);
});

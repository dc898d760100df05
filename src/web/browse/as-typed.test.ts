import { expect, test } from "vitest";
import { asTyped } from "./as-typed.ts";

test.each([
  ["budget rev", "budget rev*"],
  ["budget review ", "budget review"],
  ["会議", "会議*"],
  ["follow-up", "follow-up*"],
  ["rev*", "rev*"],
  ['"budget rev', '"budget rev'],
  ["“budget review” fri", "“budget review” fri*"],
  ["budget -rev", "budget -rev"],
  ["  ", ""],
])("%j is searched as %j", (typed, query) => expect(asTyped(typed)).toBe(query));

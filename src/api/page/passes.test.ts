import { afterEach, expect, test, vi } from "vitest";
import { Passes } from "./passes.ts";

afterEach(() => vi.useRealTimers());

test("a link lives for five minutes", () => {
  vi.useFakeTimers();
  const passes = new Passes();
  const [early, late] = [passes.newLinkCode(), passes.newLinkCode()];
  vi.advanceTimersByTime(299_000);
  expect(passes.spendLinkCode(early)).toBe(true);
  vi.advanceTimersByTime(2000);
  expect(passes.spendLinkCode(late)).toBe(false);
});

test("only the newest hundred links are kept", () => {
  const passes = new Passes();
  const codes = Array.from({ length: 101 }, () => passes.newLinkCode());
  expect([codes[0], codes[1], codes[100]].map((code) => passes.spendLinkCode(code))).toEqual([false, true, true]);
});

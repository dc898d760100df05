import { afterEach, expect, test, vi } from "vitest";
import { duration, period } from "./format.ts";

afterEach(() => vi.useRealTimers());

test("sessions are grouped by calendar day for a week, and then by month", () => {
  vi.useFakeTimers({ now: new Date("2027-03-10T00:10:00") });
  expect(["2027-03-10T00:01:00", "2027-03-09T23:59:00"].map(period)).toEqual(["Today", "Yesterday"]);
  expect(period("2027-03-04T12:00:00")).not.toBe(period("2027-03-03T12:00:00"));
  expect(period("2027-03-03T12:00:00")).toBe(period("2027-03-20T12:00:00"));
});

test("lengths round to what a person would say", () => {
  expect([59, 60, 3590, 3600, 14_700].map(duration)).toEqual(["59 s", "1 min", "1 h", "1 h", "4 h 5 min"]);
});

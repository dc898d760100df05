import { afterEach, expect, test, vi } from "vitest";
import { clock, firstMs, lastMs, localIso } from "./dates.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["Asia/Kathmandu", "2027-01-02T05:45:00+05:45"],
  ["America/St_Johns", "2027-01-01T20:30:00-03:30"],
])("times and days are local in %s", (zone, expected) => {
  vi.stubEnv("TZ", zone);
  expect(localIso(Date.parse("2027-01-02T00:00:00Z"))).toBe(expected);
  expect(localIso(firstMs("2027-01-02"))).toMatch(/^2027-01-02T00:00:00/);
  expect(firstMs("2027-01-03") - lastMs("2027-01-02")).toBe(1);
});

test("a position shows hours only when there are some", () => {
  expect([0, 245_999, 3_845_000].map(clock)).toEqual(["0:00", "4:05", "1:04:05"]);
});

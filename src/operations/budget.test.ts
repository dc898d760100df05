import fc from "fast-check";
import { expect, test } from "vitest";
import { withinBudget } from "./budget.ts";

test("a result holds the most whole rows that fit, and at least one", () => {
  const texts = fc.array(fc.string({ unit: "grapheme", maxLength: 400, size: "max" }), { maxLength: 40, size: "max" });
  const property = fc.property(texts, fc.integer({ min: 2000, max: 9000 }), (all, resultBudgetBytes) => {
    const rows = all.map((text) => ({ text }));
    const build = (shown, hasMore) => ({ hasMore, shown });
    const size = (count) => Buffer.byteLength(JSON.stringify(build(rows.slice(0, count), count < rows.length)));
    const { shown, hasMore } = withinBudget({ client: { resultBudgetBytes } }, rows, build);

    expect(shown).toEqual(rows.slice(0, shown.length));
    expect(hasMore).toBe(shown.length < rows.length);
    expect(shown.length).toBeGreaterThanOrEqual(Math.min(1, rows.length));
    if (shown.length > 1) expect(size(shown.length)).toBeLessThanOrEqual(resultBudgetBytes);
    if (hasMore) expect(size(shown.length + 1)).toBeGreaterThan(resultBudgetBytes);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

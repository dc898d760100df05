import { expect, test } from "vitest";
import { BulkGuard } from "./bulk-guard.ts";

test("the window moves: a place frees ten minutes after its session was last read", () => {
  let nowMs = 0;
  const guard = new BulkGuard(() => nowMs);
  for (let index = 0; index < 50; index++) {
    nowMs = index * 1000;
    guard.countSession("a", `s${index}`);
  }
  expect(() => guard.countSession("a", "new")).toThrow(
    expect.objectContaining({ code: "bulk_limit", retryAfterSeconds: 551 }),
  );
  guard.countSession("a", "s7");
  guard.countSession("b", "new");

  nowMs = 600_001;
  guard.countSession("a", "new");
  expect(() => guard.countSession("a", "newer")).toThrow(expect.objectContaining({ retryAfterSeconds: 1 }));
});

test("excerpts are refused once their budget is spent, and a search without hits never is", () => {
  let nowMs = 0;
  const guard = new BulkGuard(() => nowMs);
  guard.countExcerpts("a", 29_999);
  guard.countExcerpts("a", 1);
  expect(() => guard.countExcerpts("a", 1)).toThrow(expect.objectContaining({ code: "bulk_limit" }));
  guard.countExcerpts("a", 0);
  nowMs = 600_001;
  guard.countExcerpts("a", 1);
});

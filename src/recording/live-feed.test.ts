import fc from "fast-check";
import { expect, test } from "vitest";
import { isEnough, locate } from "./live-feed.ts";

test("a follower gets each segment once and in order, and is told exactly when it has missed some", () => {
  const followsWithoutLoss = fc.property(fc.array(fc.nat(1500), { maxLength: 20 }), (additions) => {
    let [segmentCount, sinceSequence] = [0, 0];
    for (const added of additions) {
      segmentCount += added;
      const { after, gap } = locate({ epoch: 7, segmentCount }, { sessionId: "a", epoch: 7, sinceSequence });
      expect(gap).toBe(added > 1024);
      expect(after).toBe(gap ? segmentCount - 1024 : sinceSequence);
      sinceSequence = segmentCount;
    }
  });
  fc.assert(followsWithoutLoss, { seed: 1 });
});

test("any cursor leads to a place within reach, and another epoch is always a gap", () => {
  const cursors = fc.record({
    sessionId: fc.constant("a"),
    epoch: fc.nat(9),
    sinceSequence: fc.integer({ min: -5, max: 3000 }),
  });
  const staysInReach = fc.property(fc.nat(3000), cursors, (segmentCount, cursor) => {
    const { after, gap } = locate({ epoch: 7, segmentCount }, cursor);
    expect(after >= Math.max(0, segmentCount - 1024) && after <= segmentCount).toBe(true);
    expect(gap).toBe(cursor.epoch !== 7 || after !== cursor.sinceSequence);
  });
  fc.assert(staysInReach, { seed: 1, numRuns: 500 });
});

test.for([
  ["Ask Zoë’s team.", "zoe", true],
  ["The zoetrope turns.", "zoe", false],
  ["Any action, items?", "Action Items", true],
  ["请问王小明在吗", "小明", true],
  ["Anything at all.", "?!", false],
])("in %s the wake word %s is heard: %s", ([text, word, isHeard]) => {
  expect(isEnough([{ text }], { minWords: 100, wakeOn: [word] })).toBe(isHeard);
});

test("words are counted in scripts without spaces too", () => {
  const segments = [{ text: "今日は会議の予算について話します" }];
  expect([isEnough(segments, { minWords: 5 }), isEnough(segments, { minWords: 30 })]).toEqual([true, false]);
});

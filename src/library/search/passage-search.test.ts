import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchEngine } from "../../../test/search/scratch-engine.ts";

const chatter = (count: number, speaker = "Ben Ng"): [string, string][] =>
  Array.from({ length: count }, (_, index) => [speaker, `Some idle remark number ${index} goes right here.`]);
const covers = (passage, segment) => passage.firstSegment <= segment && segment <= passage.lastSegment;

test("a question finds the exchange that answers it, with speakers and its time", () => {
  const { say, passages } = scratchEngine();
  const exchange: [string, string][] = [
    ["Anna", "Why are we delaying the launch?"],
    ["Omar", "The batteries\noverheat."],
  ];
  const { id } = say([], { title: "Weekly", lines: [...chatter(200), ...exchange, ...chatter(200)] });
  say("The launch went well.");
  const [best] = passages("What did they say about why the launch was delayed?").passages;
  expect(best).toMatchObject({ sessionId: id, title: "Weekly", at: (best.firstSegment - 1) * 5 });
  expect(covers(best, 201) && covers(best, 202)).toBe(true);
  expect(best.text).toContain("\nAnna: Why are we delaying the launch?\nOmar: The batteries overheat.\n");
});

test("a person in the question means what that person said", () => {
  const { say, passages } = scratchEngine();
  const opinion = (speaker): [string, string] => [speaker, `The pricing is wrong, ${"really and truly ".repeat(20)}`];
  say([], { lines: [...chatter(100), opinion("Anna Berg"), ...chatter(200), opinion("Will Ode"), ...chatter(100)] });
  const best = (question) => passages(question).passages[0];
  expect(covers(best("What did Anna think of the pricing?"), 101)).toBe(true);
  expect(covers(best("What did Will think of the pricing?"), 302)).toBe(true);
  expect(covers(best("what did anna say"), 101)).toBe(true);
});

test("a title in the question picks the session", () => {
  const { say, passages } = scratchEngine();
  for (const title of ["Hiring", "Roadmap", "Sales"]) say("We talked through the budget.", { title });
  expect(passages("budget in the roadmap meeting").passages[0].title).toBe("Roadmap");
});

test.each([
  ["我们决定把预算增加百分之十。", "关于预算做了什么决定？"],
  ["다음 주에 예산을 늘리기로 했습니다.", "예산은 어떻게 되었나요?"],
  ["Wir haben die Verträge gestern unterschrieben.", "Was ist mit dem Vertrag passiert?"],
  ["To be or not to be.", "to be or not"],
])("%s is found by %s", (text, question) => {
  const { say, passages } = scratchEngine();
  say(["今天天气很好。", "Das ist mit dem Wetter so."]);
  say(text, { title: "right" });
  expect(passages(question).passages[0]).toMatchObject({ title: "right", text: `Anna: ${text}` });
});

test("exclusions, a session, corrections and no match", () => {
  const { say, passages } = scratchEngine();
  const { id } = say("The budget draft", { title: "draft" });
  say("The final budget", { title: "final" });
  const titles = (...args: [string, object?]) => passages(...args).passages.map(({ title }) => title);
  expect(titles("budget -draft")).toEqual(["final"]);
  expect(titles("budget", { sessionId: id })).toEqual(["draft"]);
  expect(passages("budgte", { limit: 1 })).toMatchObject({ correctedQuery: "budget", hasMore: true });
  for (const query of ["zebra", "", "?", "-budget"])
    expect(passages(query)).toMatchObject({ hasMore: false, passages: [] });
});

test("passages hold the match, keep to 200 words, never overlap, and do not depend on the limit", () => {
  const { say, passages } = scratchEngine();
  const line = fc.tuple(
    fc.constantFrom("A", "Dr Maria de la Cruz"),
    fc.constantFrom(1, 1, 3, 30, 900),
    fc.constantFrom(" ", " , ", "\n"),
    fc.nat(3000),
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 120, size: "max" }), (shapes) => {
      let count = 0;
      const lines = shapes.map(([speaker, length, gap, place]) => [
        speaker,
        Array.from({ length }, (_, index) => (index === place % (length * 2) ? "needle" : `w${count++}`)).join(gap),
      ]);
      const { id: sessionId } = say([], { lines: lines as never });
      const found = passages("needle", { sessionId, limit: 10 }).passages;
      expect(found.length > 0).toBe(lines.some(([, text]) => text.includes("needle")));
      for (const { text } of found) {
        expect(text).toContain("needle");
        expect(text.split(/\s+/).length).toBeLessThanOrEqual(200);
      }
      const words = found.flatMap(({ text }) => text.match(/w\d+/g) ?? []);
      expect(new Set(words).size).toBe(words.length);
      const first = passages("needle", { sessionId, limit: 1 }).passages[0];
      if (first)
        expect(first.firstSegment <= found[0].lastSegment && first.lastSegment >= found[0].firstSegment).toBe(true);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("a word that is in every segment of every session still matches", () => {
  const { say, passages } = scratchEngine();
  for (let index = 0; index < 60; index++) say(Array(20).fill("budget"));
  expect(passages("budget")).toMatchObject({ hasMore: true, passages: { length: 5 } });
});

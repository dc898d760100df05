import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchEngine } from "../../../test/search/scratch-engine.ts";
import { addComment } from "../comments.ts";

const marked = ({ excerpt, highlights }) => highlights.map(({ start, end }) => excerpt.slice(start, end));

describe("what a query matches", () => {
  test.each([
    [
      "We moved the launch date to March.",
      [
        "march launch",
        '"launch date"',
        "“Launch Date”",
        "laun*",
        '"launch da*"',
        '"launch da"*',
        "launch,march",
        "launch -april",
      ],
      ['"date launch"', "launch -march", 'march -"launch date"', "launch -mar*", "launch april"],
    ],
    [
      "The experiment was running in two cities.",
      ["experiments", "runs", "run", "city", "experiments*"],
      ['"experiments"', '"run"'],
    ],
    ["We tried using it, and stopped hoping.", ["try", "use", "stop", "hopes"], ["hop", "us"]],
    [
      "It was a new experience for the university, so take care.",
      ["experiences"],
      ["experiments", "news*", "car", "universe"],
    ],
    ["We write C++ and C#, and don’t use Go.", ["C++", "c#", "don't", "dont", "DON’T", "(c++)"], ["c", "don"]],
    [
      "Send it to jo@example.com: the follow-up on v2.1 costs 1,000.",
      ["jo@example.com", "follow-up", "follow up", "V2.1", "1,000"],
      ["up-follow", "v2.2"],
    ],
    ["That was Omar's idea.", ["omar", "Omar’s"], []],
    [
      "Vi diskuterade budgeten och kunderna på mötet i Göteborg.",
      ["budget", "kund", "möte", "möten", "goteborg", "GÖTEBORG", "diskutera"],
      [],
    ],
    [
      "Wir haben die Verträge für die Häuser in der Straße geprüft.",
      ["Vertrag", "Haus", "strasse", "STRASSEN", "gepruft"],
      [],
    ],
    [
      "L’équipe a décidé que les travaux du cœur sont dans les journaux.",
      ["equipe", "équipes", "décider", "décidées", "coeur", "journal"],
      [],
    ],
    [
      "Los clientes pidieron información sobre las luces y la reunión de mañana.",
      ["cliente", "informaciones", "luz", "reuniones", "manana"],
      [],
    ],
    ["Abbiamo parlato dei contratti che sono pronti.", ["contratto"], []],
    ["Não gostamos das reuniões com os clientes.", ["reunião", "cliente"], []],
    ["Wij hebben het over de klanten gehad.", ["klant"], []],
    ["Vi har ikke noget til kunderne.", ["kunde"], []],
    ["Vi har ikke noe til kundene.", ["kunde"], []],
    ["Se oli hyvä kokouksessa mutta pitkä.", ["kokous"], []],
    ["Мы были на встрече, и всё решили.", ["встреча", "ВСЕ"], []],
    ["我们下周讨论API设计和预算问题。", ["预算", "算", "api", "API设计", "预算 讨论"], ['"算预"', "会议"]],
    [
      "来週の会議でデータベースについて話します。",
      ["会議", "データベース", "ﾃﾞｰﾀ", "データ".normalize("NFD")],
      ["テータ"],
    ],
    ["다음 주 회의에서 예산을 논의합니다.", ["회의", "예산", "예산".normalize("NFD")], ['"의회"']],
    ["เราจะประชุมเรื่องงบประมาณพรุ่งนี้", ["ประชุม", "งบประมาณ"], ['"ประชม"']],
    [
      "The ﬁnal Ｒｅｐｏｒｔ of İstanbul is at the cafe\u0301 in Łódź 🎉",
      ["final", "report", "istanbul", "café", "lodz", "🎉"],
      [],
    ],
  ])("%s", (text, finds, misses) => {
    const { say, search } = scratchEngine();
    say(text);
    const asWritten = (query) => search(query).totalCount === 1 && !search(query).correctedQuery;
    expect(finds.filter((query) => !asWritten(query))).toEqual([]);
    expect(misses.filter(asWritten)).toEqual([]);
  });

  test("words may be in different segments, but a phrase may not", () => {
    const { say, search } = scratchEngine();
    say(["We set the launch", "date unknown"]);
    expect(search("launch date").totalCount).toBe(1);
    expect(search('"launch date"').totalCount).toBe(0);
  });

  test.each([
    'budget "',
    '"budget',
    "budget(",
    "budget*)",
    "- budget",
    "--budget",
    "budget:",
    "^budget",
    "{budget}",
    "\0budget",
  ])("%j is text", (query) => {
    const { say, search } = scratchEngine();
    say("The budget");
    expect(search(query).totalCount).toBe(1);
  });

  test("operators of other search engines are words", () => {
    const { say, titles } = scratchEngine();
    say("near or not and", { title: "words" });
    say("elsewhere");
    for (const query of ["NEAR(", "near OR not", "NOT", "AND AND"]) expect(titles(query)).toEqual(["words"]);
  });

  test("a query without words finds nothing, and one that only excludes finds the rest", () => {
    const { say, search, titles } = scratchEngine();
    say("apples", { title: "one" });
    say("pears", { title: "two" });
    for (const query of ["", " ", '"', '""', "*", "-", "???"])
      expect(search(query)).toMatchObject({ totalCount: 0, sessions: [] });
    expect(titles("-apple")).toEqual(["two"]);
    expect(search("-apple").sessions[0]).toMatchObject({ excerpt: "pears", segment: 1 });
  });

  test("too many prefixes are refused", () => {
    const { search, passages } = scratchEngine();
    for (const find of [search, passages]) expect(() => find("a* b* c* d* e* f* g* h* i* j* k*")).toThrow(/at most 10/);
  });

  test("no text breaks a search, and every highlight lies in its excerpt", () => {
    const { say, search, passages } = scratchEngine();
    const bits = fc.constantFrom(
      '"',
      "-",
      "*",
      " ",
      " ",
      "'s",
      "a",
      "é",
      "会",
      "น้",
      "C++",
      "\ud800",
      "😀",
      "\u0301",
      "\n",
      "NEAR(",
      "@",
    );
    const text = fc.oneof(fc.string({ unit: bits, maxLength: 12 }), fc.string({ unit: "binary" }));
    for (const line of fc.sample(text, { seed: 1, numRuns: 40 }))
      say([line.toWellFormed(), `a ${line.toWellFormed()}`.repeat(30)]);
    fc.assert(
      fc.property(text, (query) => {
        for (const { excerpt, highlights } of search(query).sessions) {
          expect(excerpt.isWellFormed() && excerpt.length <= 403).toBe(true);
          for (const { start, end } of highlights)
            expect(start >= 0 && start < end && end <= excerpt.length).toBe(true);
        }
        for (const passage of passages(query).passages)
          expect(passage.text.split(/\s+/).length).toBeLessThanOrEqual(200);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

describe("excerpts", () => {
  test("come from the segment with most of the query, cut around the match", () => {
    const { say, search } = scratchEngine();
    say([
      "The budget again.",
      `${"filler ".repeat(100)}our Budgets for the launch date ${"filler ".repeat(100)}`,
      "launch date",
    ]);
    const [hit] = search('budget "launch date"').sessions;
    expect(hit).toMatchObject({ matchedIn: "transcript", segment: 2 });
    expect(hit.excerpt).toMatch(/^…(filler ){7}our Budgets for the launch date( filler)+…$/);
    expect(marked(hit)).toEqual(["Budgets", "launch date"]);
  });

  test("say where a match outside the transcript is", () => {
    const { store, say, search } = scratchEngine();
    const session = say("hello", { title: "Roadmap review", tags: ["finance"] });
    addComment(store, session, { author: "Owner", byAgent: false, text: "Recap: ship on Friday" });
    const places = { roadmap: "title", [session.id]: "id", finance: "tag", anna: "speaker", friday: "comment" };
    for (const [query, matchedIn] of Object.entries(places)) {
      const [hit] = search(query).sessions;
      expect(hit).toMatchObject({ matchedIn, segment: undefined });
      expect(marked(hit).join().toLowerCase()).toBe(query);
    }
  });
});

describe("ranking", () => {
  test("prefers a title, then more mentions, then the very word", () => {
    const { say, titles } = scratchEngine();
    say("we saw nothing of note", { title: "Budget" });
    say("the budget and the budget", { title: "twice" });
    say("the budget and the rest", { title: "once" });
    say("the budgets and the rest", { title: "plural" });
    expect(titles("budget")).toEqual(["Budget", "twice", "once", "plural"]);
  });

  test("prefers words that stand together", () => {
    const { say, titles } = scratchEngine();
    say(`launch date ${"filler ".repeat(50)}`, { title: "near", startedAtMs: 1 });
    say(`launch ${"filler ".repeat(50)} date`, { title: "far", startedAtMs: 2 });
    expect(titles("date launch")).toEqual(["near", "far"]);
  });

  test("pages of any size join into one list, in every order", () => {
    const { say, search } = scratchEngine();
    for (let index = 0; index < 130; index++) {
      say(`alpha ${"filler ".repeat(index % 7)} ${"beta ".repeat(1 + (index % 3))}`, { startedAtMs: index % 11 });
    }
    const ids = (more) => search("alpha beta", more).sessions.map(({ sessionId }) => sessionId);
    fc.assert(
      fc.property(
        fc.constantFrom("relevance", "newest", "oldest"),
        fc.integer({ min: 1, max: 60 }),
        fc.nat(140),
        (sort, limit, offset) => {
          expect(ids({ sort, limit, offset })).toEqual(ids({ sort, limit: 200 }).slice(offset, offset + limit));
          expect(search("alpha beta", { sort, limit, offset })).toMatchObject({
            totalCount: 130,
            hasMore: offset + limit < 130,
          });
        },
      ),
      { seed: 1, numRuns: 30 },
    );
    expect(ids({ sort: "oldest", limit: 200 })).toEqual(ids({ sort: "newest", limit: 200 }).toReversed());
  });
});

describe("spelling", () => {
  test.each([
    ["budgte", "budget"],
    ["udget", "budget"],
    ["vudget", "budget"],
    ["Kubernetse -lunch", "kubernetes -lunch"],
    ["kuberentis budget", "kubernetes budget"],
    ["预算讨论", "预算 讨论"],
  ])("%s is corrected to %s", (query, correctedQuery) => {
    const { say, search } = scratchEngine();
    say(["The Kubernetes budget", "我们讨论了预算"]);
    expect(search(query)).toMatchObject({ totalCount: 1, correctedQuery });
  });

  test("leaves quoted words, numbers, short words and words that only a filter hides", () => {
    const { say, search } = scratchEngine();
    say("budget 20261 cat", { tags: ["a"] });
    say("fudget", { tags: ["b"] });
    for (const query of ['"budgte"', "20262", "cta", "zebra"])
      expect(search(query)).toMatchObject({ totalCount: 0, correctedQuery: undefined });
    expect(search("fudget", { tag: "a" }).totalCount).toBe(0);
  });
});

test("hidden sessions change nothing that a client sees", () => {
  const { say, search, passages } = scratchEngine();
  say("alpha alpha alpha beta planet", { title: "one" });
  say("alpha beta beta beta plant", { title: "two" });
  say("beta plant");
  const seen = () =>
    ["alpha beta", "plannt", "secret", "secrte", "-alpha", "sec*"].map((query) => [
      search(query, {}, {}),
      passages(query, {}, {}),
    ]);
  const before = seen();
  for (let index = 0; index < 20; index++) say("alpha planet secret", { private: 1, damaged: index === 0 ? 1 : 0 });
  say("alpha secret", { state: "importing" });
  expect(seen()).toEqual(before);
  expect(search("secret")).toMatchObject({ totalCount: 19, unavailableSessionCount: 1 });
});

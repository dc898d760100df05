import { closeSync, openSync, rmSync, writeSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { isRelevant, readMeetings, seedMeetings } from "../../bench/search/qmsum.ts";
import { indexPath } from "../../src/library/search/index-file.ts";
import { databasePath } from "../../src/store/store.ts";
import { TestApp, until } from "../support/app.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { type Agent, connectAgent } from "../support/mcp.ts";
import { demoMeeting, needData } from "../support/programs.ts";

async function seededApp<Seeded>(seed: (store) => Seeded): Promise<[TestApp, Seeded]> {
  const app = await TestApp.start();
  await app.stop();
  const seeded = await app.withStore(seed);
  return [await app.serve(), seeded];
}

const titles = ({ sessions }) => sessions.map(({ title }) => title);

describe("a library of 302 sessions", () => {
  let app: TestApp;
  let agent: Agent;
  let oldest: string;

  beforeAll(async () => {
    [app, oldest] = await seededApp((store) =>
      store.transaction(() => {
        const lines = [
          ["Anna Berg", "Good morning."],
          ["Omar", "We are delaying the launch because the batteries overheat."],
        ] as never;
        const { id } = seedSession(store, {
          title: "Kickoff",
          startedAtMs: Date.UTC(2020, 5, 15),
          tags: ["product"],
          lines,
        });
        seedSession(store, { title: "Secret", private: 1, lines: [["Eve", "The launch of the zeppelin."]] });
        for (let day = 1; day <= 300; day++) {
          seedSession(store, {
            title: `Day ${day}`,
            startedAtMs: Date.UTC(2025, 0, day),
            lines: [["Ben", "Standup notes."]],
          });
        }
        return id;
      }),
    );
    agent = await connectAgent(app);
  });
  afterAll(async () => {
    await agent.close();
    await app.dispose();
  });

  test("L1: one search covers text, ids, titles, comments and speakers of the whole library", async () => {
    await agent.call("add_comment", { sessionId: oldest, text: "Recap: order fans" });
    for (const query of ["battery", oldest, "kickoff", "fans", "berg"]) {
      const found = await agent.call("search_sessions", { query, limit: 1 });
      expect(titles(found)).toEqual(["Kickoff"]);
      expect(await app.json("search", query)).toMatchObject(found);
    }
  });

  test("L2: a search pages with an exact count, and no match is an empty list", async () => {
    const page = (offset) => agent.call("search_sessions", { query: "standup", sort: "oldest", limit: 2, offset });
    expect(await page(0)).toMatchObject({ totalCount: 300, hasMore: true, unavailableSessionCount: 0 });
    expect(titles(await page(2))).toEqual(["Day 3", "Day 4"]);
    expect(await page(298)).toMatchObject({ hasMore: false, sessions: [{ title: "Day 299" }, { title: "Day 300" }] });
    const nothing = { totalCount: 0, hasMore: false, unavailableSessionCount: 0, sessions: [] };
    for (const query of ["xylophone", "zeppelin", "zepelin", 'NEAR("']) {
      expect(await agent.call("search_sessions", { query })).toEqual(nothing);
    }
  });

  test("L3: a search row is a listed row with its best excerpt and that segment's number", async () => {
    const [listed] = (await agent.call("list_sessions", { tag: "product" })).sessions;
    expect((await agent.call("search_sessions", { query: "launch" })).sessions).toEqual([
      {
        ...listed,
        matchedIn: "transcript",
        segment: 2,
        excerpt: "We are delaying the launch because the batteries overheat.",
      },
    ]);
  });

  test("L7: a question gets passages to cite, but none from a hidden session", async () => {
    const text = "Anna Berg: Good morning.\nOmar: We are delaying the launch because the batteries overheat.";
    const passages = [{ sessionId: oldest, title: "Kickoff", firstSegment: 1, lastSegment: 2, at: 0, text }];
    const query = "Why was the launch delayed?";
    expect(await agent.call("search_passages", { query })).toEqual({ hasMore: false, passages });
    expect((await app.json("search", "--session", oldest, query)).passages).toEqual(passages);
    const [{ sessionId }] = (await app.json("search", "zeppelin")).sessions;
    expect((await agent.call("search_passages", { query, sessionId })).error?.code).toBe("not_found");
  });

  test("filters narrow the count", async () => {
    const count = async (filters) =>
      (await agent.call("search_sessions", { query: "-nothing", ...filters })).totalCount;
    const filters = [
      {},
      { speaker: "anna" },
      { tag: "product" },
      { since: "2025-01-01T00:00:00Z", until: "2025-01-10T12:00:00Z" },
    ];
    expect(await Promise.all(filters.map(count))).toEqual([301, 1, 1, 10]);
  });

  test("R6: search results end at a whole row within the budget", async () => {
    const frugal = await scratchAgent(app, { resultBudgetBytes: 2000 });
    for (const [tool, rows] of [
      ["search_sessions", "sessions"],
      ["search_passages", "passages"],
    ]) {
      const found = await frugal.call(tool, { query: "standup", limit: 50 });
      expect(JSON.stringify(found).length).toBeLessThanOrEqual(2000);
      expect(found.hasMore && found[rows].length > 2).toBe(true);
    }
  });

  test("the command takes an excluded word, says what it corrected, and refuses an unknown option", async () => {
    const { stdout, stderr } = await app.cli(["search", "launhc", "-zeppelin", "--sort", "newest"]);
    expect(stderr).toContain("Showing results for: launch -zeppelin");
    expect(stdout).toMatch(/^\w+ .* Kickoff {2}#product\n {4}segment 2: We are delaying .*\n$/);
    expect(await app.cli(["search", "launch", "--speeker", "x"])).toMatchObject({ status: 1, stdout: "" });
  });

  test("a cancelled search is dropped, and the others are answered", async () => {
    const left = new AbortController();
    const calls = [left.signal, undefined, left.signal, undefined].map((signal) =>
      app.owner.call("search_sessions", { query: "stand*" }, { signal }).then(
        ({ totalCount }) => totalCount,
        () => "cancelled",
      ),
    );
    left.abort();
    expect(await Promise.all(calls)).toEqual(["cancelled", 300, "cancelled", 300]);
  });

  test("the first search after a kill, with the index gone, is complete", async () => {
    await app.stop("SIGKILL");
    rmSync(indexPath(app.home.library));
    expect((await (await app.serve()).owner.call("search_sessions", { query: "standup" })).totalCount).toBe(300);
  });
});

test("L1: the live session is searchable", async () => {
  const app = await scratchApp().serve();
  const { sessionId } = await app.owner.call("play_files", demoMeeting);
  const said = await until(async () => (await app.owner.call("get_segments", { sessionId })).segments[0]);
  const { sessions } = await app.owner.call("search_sessions", { query: `"${said.text.replaceAll('"', "")}"` });
  expect(sessions).toMatchObject([{ sessionId, isActive: true, segment: 1 }]);
});

test.each(["before", "after"])(
  "L4: a session damaged %s indexing counts as unavailable, and the others are found",
  async (when) => {
    const [app, page] = await seededApp((store) => {
      const lines = Array.from({ length: 400 }, (_, index) => [
        "Anna",
        `The budget, line ${index} of this meeting.`,
      ]) as never;
      for (const title of ["one", "two", "three"])
        seedSession(store, { title, lines: [...lines, ["Anna", "A needle."], ...lines] });
      // The needle of the second session lies in the middle of the table.
      const leaves = store.sql("SELECT pageno, ncell FROM dbstat WHERE name = 'segments' ORDER BY path").all();
      return leaves.filter(({ ncell }) => ncell > 30).map(({ pageno }) => pageno);
    });
    onTestFinished(() => app.dispose());
    if (when === "after") await app.owner.call("search_sessions", { query: "needle" });
    await app.stop();
    if (when === "before") rmSync(indexPath(app.home.library), { force: true });
    const file = openSync(databasePath(app.home.library), "r+");
    const middle = Math.floor(page.length / 2);
    for (const number of page.slice(middle - 1, middle + 2)) writeSync(file, "damage", (number - 1) * 4096 + 100);
    closeSync(file);

    const found = await (await app.serve()).owner.call("search_sessions", { query: "needle" });
    expect(found).toMatchObject({ totalCount: 2, unavailableSessionCount: 1 });
    expect(titles(found).sort()).toEqual(["one", "three"]);
    expect((await app.owner.call("list_sessions", {})).unavailableSessionCount).toBe(1);
  },
);

test("L7: on real meetings, passages keep to 200 words and beat plain BM25's 46% and 79%", async (context) => {
  needData(context);
  const meetings = readMeetings();
  const [app, ids] = await seededApp((store) => seedMeetings(store, meetings));
  onTestFinished(() => app.dispose());
  const hitShare = async (inOne: boolean) => {
    const hits: boolean[] = [];
    for (const [index, meeting] of meetings.entries()) {
      for (const { text: query, spans } of meeting.questions) {
        const { passages } = await app.owner.call("search_passages", {
          query,
          sessionId: inOne ? ids[index] : undefined,
        });
        for (const { text } of passages) expect(text.split(/\s+/).length).toBeLessThanOrEqual(200);
        hits.push(passages.some((passage) => passage.sessionId === ids[index] && isRelevant(meeting, spans, passage)));
      }
    }
    return hits.filter(Boolean).length / hits.length;
  };
  expect(await hitShare(false)).toBeGreaterThan(0.55);
  expect(await hitShare(true)).toBeGreaterThan(0.86);
});

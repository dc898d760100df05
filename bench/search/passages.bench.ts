import type { Passage } from "../../src/contract/operations/search.ts";
import { TestApp } from "../../test/support/app.ts";
import { connectAgent } from "../../test/support/mcp.ts";
import { printTable } from "../speech/table.ts";
import { plainBm25, type Window } from "./bm25.ts";
import { isRelevant, type Meeting, readMeetings, seedMeetings } from "./qmsum.ts";

const TOP = 5;

const meetings = readMeetings();
const app = await TestApp.start();

async function hitPercent(
  asked: Meeting[],
  search: (question: string, meeting: Meeting) => Promise<Window[]> | Window[],
) {
  const hits: boolean[] = [];
  for (const meeting of asked) {
    for (const { text, spans } of meeting.questions) {
      const found = (await search(text, meeting)).slice(0, TOP);
      hits.push(found.some((window) => window.meeting === meeting && isRelevant(meeting, spans, window)));
    }
  }
  return (100 * hits.filter(Boolean).length) / hits.length;
}

try {
  await app.stop();
  const ids = await app.withStore((store) => seedMeetings(store, meetings));
  const agent = await connectAgent(await app.serve(), { bulkGuarded: false });
  const ours = async (query: string, only?: Meeting): Promise<Window[]> => {
    const sessionId = only && ids[meetings.indexOf(only)];
    const { passages } = await agent.call("search_passages", { query, limit: TOP, sessionId });
    return passages.map((passage: Passage) => ({ ...passage, meeting: meetings[ids.indexOf(passage.sessionId)] }));
  };
  const baseline = plainBm25(meetings);

  const rows: (string | number)[][] = [];
  for (const [where, target] of Object.entries({ "All 35 meetings": "58", "The right meeting": "88" })) {
    for (const asked of [meetings, meetings.filter(({ tunedOn }) => !tunedOn)]) {
      const isAll = asked === meetings;
      const only = (meeting: Meeting) => (where === "The right meeting" ? meeting : undefined);
      rows.push([
        where,
        `${asked.flatMap(({ questions }) => questions).length}${isAll ? "" : " not tuned on"}`,
        await hitPercent(asked, (question, meeting) => ours(question, only(meeting))),
        await hitPercent(asked, (question, meeting) => baseline(question, only(meeting))),
        isAll ? target : "",
      ]);
    }
  }
  console.log(`QMSum questions with a relevant passage in the top ${TOP}.\n`);
  printTable(["Searching", "Questions", "parrotscribe, %", "Plain BM25, %", "Target, %"], rows);
  await agent.close();
} finally {
  await app.dispose();
}

import { readdirSync, readFileSync } from "node:fs";
import type { Passage } from "../../src/contract/operations/search.ts";
import type { Store } from "../../src/store/store.ts";
import { seedSession } from "../../test/support/library.ts";
import { dataPath } from "../../test/support/programs.ts";

interface MeetingFile {
  meeting_transcripts: { speaker: string; content: string }[];
  specific_query_list: { query: string; relevant_text_span: [string, string][] }[];
}

export interface Meeting {
  name: string;
  /** Only turns with words. */
  turns: { index: number; speaker: string; text: string }[];
  questions: { text: string; spans: number[][] }[];
  /** The ranking's constants were chosen on every second meeting's questions. */
  tunedOn: boolean;
}

export function readMeetings(): Meeting[] {
  const files = readdirSync(dataPath("qmsum")).filter((file) => file.endsWith(".json"));
  return files.sort().map((file, number) => {
    const content: MeetingFile = JSON.parse(readFileSync(dataPath("qmsum", file), "utf8"));
    const turns = content.meeting_transcripts.map(({ speaker, content }, index) => ({
      index,
      speaker,
      text: content
        .replace(/\{\w+\}/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    }));
    return {
      name: file.replace(".json", ""),
      turns: turns.filter(({ text }) => /\w/.test(text)),
      questions: content.specific_query_list.map(({ query, relevant_text_span }) => ({
        text: query,
        spans: relevant_text_span.map((span) => span.map(Number)),
      })),
      tunedOn: number % 2 === 0,
    };
  });
}

/** Stores each meeting with a segment for each turn and a title that gives nothing away. Returns their ids. */
export function seedMeetings(store: Store, meetings: Meeting[]): string[] {
  return meetings.map(({ turns }) => seedSession(store, { lines: turns.map((turn) => [turn.speaker, turn.text]) }).id);
}

export function isRelevant(
  meeting: Meeting,
  spans: number[][],
  passage: Pick<Passage, "firstSegment" | "lastSegment">,
): boolean {
  const [first, last] = [passage.firstSegment, passage.lastSegment].map((segment) => meeting.turns[segment - 1].index);
  return spans.some(([from, to]) => first <= to && last >= from);
}

import { beforeEach, expect, test } from "vitest";
import { needData, needPrograms } from "../../test/support/programs.ts";
import { assembleMeeting, readUtterances } from "./meeting.ts";

beforeEach((context) => {
  needData(context);
  needPrograms(context, "ffmpeg");
});

const options = { seed: 7, speakers: ["61", "121"], seconds: 40 };

test("a seed always gives the same meeting, and another seed another", () => {
  expect(assembleMeeting(options).turns).toEqual(assembleMeeting(options).turns);
  expect(assembleMeeting({ ...options, seed: 8 }).turns).not.toEqual(assembleMeeting(options).turns);
});

test("whole turns keep the corpus text, and a side holds only its own speakers", () => {
  const meeting = assembleMeeting(options);
  const side = meeting.side(["61"]);
  for (const turn of meeting.turns) {
    expect(readUtterances().map(({ text }) => text)).toContain(turn.text);
    expect(side.subarray(turn.startMs * 16, turn.endMs * 16).some((x) => x !== 0)).toBe(turn.speaker === "61");
  }
});

import { EXPORT_MARK } from "../transcript.ts";
import { type Cue, joinText, type Reading, tidy } from "./cue.ts";
import { fromMarkdown } from "./markdown.ts";
import { TIME, timeMs } from "./times.ts";

const BYLINE = new RegExp(`^\\d{4}-\\S+, ${EXPORT_MARK}$`);
const TURN = new RegExp(`^\\[(${TIME})\\] (.{1,300}?):(?: |$)`);

/** Our Markdown and text exports, which need no guessing. Gives `undefined` for any other text. */
export function readOwnText(raw: string[]): Reading | undefined {
  const byline = raw.slice(0, 3).findIndex((line) => BYLINE.test(line));
  if (byline < 1) return undefined;
  const isMarkdown = byline === 2;
  const preamble: string[] = [];
  const turns: (Omit<Cue, "text"> & { lines: string[] })[] = [];
  for (const [index, written] of raw.entries()) {
    const line = isMarkdown ? fromMarkdown(written) : written;
    const turn = index > byline && TURN.exec(line);
    if (turn) turns.push({ startMs: timeMs(turn[1]), speaker: tidy(turn[2]), lines: [line.slice(turn[0].length)] });
    else if (line) (turns.at(-1)?.lines ?? preamble).push(index > byline ? line.replace(/^> ?/, "") : line);
  }
  return { cues: turns.map(({ lines, ...turn }) => ({ ...turn, text: joinText(lines) })), shape: "segments", preamble };
}

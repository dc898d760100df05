import { refuse } from "../transcript.ts";
import { looksLikeName } from "./names.ts";
import { TIME, timeMs } from "./times.ts";

/** A caption as the file has it, markup included. */
export interface Block {
  startMs: number;
  endMs: number;
  id?: string;
  speaker?: string;
  lines: string[];
}

export interface Blocks {
  blocks: Block[];
  preamble: string[];
}

const timingWith = (separator: string): RegExp => new RegExp(`^\\[?(${TIME})(?:${separator})(${TIME})(?:\\]| |$)(.*)`);
const ARROWED = timingWith(" *(?:-{1,3} ?>|[–—]-?>|→) *");
const SBV = timingWith(",(?=\\d+:)");
const DASHED = timingWith(` [-–] (?=${TIME}\\]?$)`);
const BROKEN_TIMING = /^ *\S{0,12}\d:\d\S{0,12} *-->/;
const CUE_SETTING = /^ *(align|line|position|size|vertical|region|X1):\S/;
const ID = /^(\d+|[\da-f-]{32,40}(\/?[\d-]+)?)$/i;

interface Draft {
  start: string;
  end: string;
  id?: string;
  lines: string[];
}

/** Takes the next cue's number or id off the end of the lines before its timing. */
function takeId(before: string[], isNumbered: boolean, isWebVtt: boolean): string | undefined {
  const index = before.findLastIndex((line) => line !== "");
  const line = before[index]?.trim() ?? "";
  const standsAlone = index > 0 && index === before.length - 1 && before[index - 1] === "";
  if (!(isNumbered && ID.test(line)) && !(isWebVtt && standsAlone)) return undefined;
  before.length = index;
  return line;
}

function withoutWebVttNotes(lines: string[]): string[] {
  let isNote = false;
  return lines.filter((line, index) => {
    if (line === "") isNote = false;
    else if (lines[index - 1] === "" && /^(NOTE|STYLE|REGION)( |$)/.test(line)) isNote = true;
    return !isNote && line !== "";
  });
}

/** Teams puts the name on a line of its own. Its first words may have lost their times to text pasted above. */
function takeNameLines({ blocks, preamble }: Blocks): void {
  for (const block of blocks) if (block.lines.length > 1) block.speaker = block.lines.shift()?.trim();
  const speaker = preamble.at(-2)?.trim();
  if (!blocks.some((block) => block.speaker === speaker && speaker)) return;
  const lines = preamble.splice(-2).slice(1);
  blocks.unshift({
    startMs: Math.max(0, blocks[0].startMs - lines[0].length * 65),
    endMs: blocks[0].startMs,
    speaker,
    lines,
  });
}

/** Speech has commas and dashes between times too, so the surest form that a file uses is its only one. */
function timingOf(lines: string[]): RegExp {
  const found = [ARROWED, SBV].find((timing) => lines.some((line) => timing.test(line)));
  return found ?? (lines.filter((line) => DASHED.test(line)).length > 1 ? DASHED : SBV);
}

/** Reads any file of `start --> end` lines with text under them, as loosely as people and programs write those. */
export function readTimedBlocks(lines: string[], isWebVtt: boolean): Blocks {
  const drafts: Draft[] = [];
  const head: string[] = [];
  const pattern = timingOf(lines);
  let current = head;
  for (const [index, line] of lines.entries()) {
    const timing = pattern.exec(line);
    if (!timing) {
      if (BROKEN_TIMING.test(line)) {
        refuse(
          `Line ${index + 1} has times that cannot be read: "${line.slice(0, 60)}". Write them as 00:01:02,500 --> 00:01:04,000.`,
        );
      }
      current.push(line);
      continue;
    }
    const id = takeId(current, isWebVtt || drafts.length === 0 || drafts[0].id !== undefined, isWebVtt);
    current = isWebVtt || CUE_SETTING.test(timing[3]) ? [] : [timing[3].trim()];
    drafts.push({ start: timing[1], end: timing[2], id, lines: current });
  }

  for (const draft of drafts) draft.lines = isWebVtt ? withoutWebVttNotes(draft.lines) : draft.lines.filter(Boolean);
  const isUnpadded = drafts.some(({ start, end }) => /:\d(\D|$)/.test(`${start} ${end}`));
  const named = drafts.filter(({ lines }) => lines.length > 1 && looksLikeName(lines[0].trim())).length;
  const hasNameLines =
    !isWebVtt && pattern === ARROWED && drafts[0].id === undefined && named > drafts.length * (isUnpadded ? 0.3 : 0.8);
  const fraction = isUnpadded || hasNameLines ? "milliseconds" : "decimal";
  const result = {
    blocks: drafts.map(({ start, end, id, lines }) => ({
      startMs: timeMs(start, fraction),
      endMs: timeMs(end, fraction),
      id,
      lines,
    })),
    preamble: isWebVtt ? [] : head.filter(Boolean),
  };
  if (hasNameLines) takeNameLines(result);
  return result;
}

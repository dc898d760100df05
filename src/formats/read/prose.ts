import { refuse } from "../transcript.ts";
import { type Cue, joinText, type Reading, tally, tidy } from "./cue.ts";
import { looksLikeName, takeLabels } from "./names.ts";

const MAX_PREAMBLE_LINES = 12;

function paragraphsOf(lines: string[]): string[][] {
  const paragraphs: string[][] = [[]];
  for (const line of lines.map(tidy)) {
    if (line) paragraphs[paragraphs.length - 1].push(line);
    else paragraphs.push([]);
  }
  return paragraphs.filter((paragraph) => paragraph.length > 0);
}

/** Otter without times: a name on a line of its own, then what was said. */
function readUnderNames(paragraphs: string[][]): Reading | undefined {
  const names = paragraphs.map(
    ([first, ...rest]) => rest.length > 0 && looksLikeName(first) && first.replace(/:$/, ""),
  );
  const uses = tally(names.filter(Boolean));
  const named = names.filter(Boolean).length;
  if (
    named <= paragraphs.length / 2 ||
    named < 2 ||
    paragraphs.some(([first], index) => names[index] && /: /.test(first))
  )
    return undefined;
  // Headings do not recur, as speakers do.
  if (uses.size === named && named > 3) return undefined;
  const first = names.findIndex(Boolean);
  let speaker: string | undefined;
  const cues = paragraphs.slice(first).map((lines, index): Cue => {
    const name = names[first + index];
    speaker = name || speaker;
    return { speaker, text: joinText(name ? lines.slice(1) : lines) };
  });
  return { cues, shape: "paragraphs", preamble: paragraphs.slice(0, first).flat() };
}

function requireWords(lines: string[]): void {
  const sample = lines.slice(0, 2000).join("\n").slice(0, 200_000);
  const share = (pattern: RegExp): number =>
    (sample.match(pattern)?.join("").length ?? 0) / sample.replace(/\s/g, "").length;
  const isCode = share(/[{}<>=;_\\|$`]/g) > 0.03;
  const isEncoded = share(/[!-~]{40,}/g) > 0.5;
  const separators = lines.filter(Boolean).map((line) => line.split(/[,;](?! )/).length);
  const isTable = separators.length > 1 && separators.every((count) => count > 2);
  if (share(/[\p{L}\p{M}]/gu) < 0.6 || isCode || isEncoded || isTable) {
    refuse(
      "This is text, but it reads as code or data, not as speech. Import a transcript, a subtitle file or a recording.",
    );
  }
}

/** Text without times. */
export function readProse(lines: string[]): Reading {
  requireWords(lines);
  const paragraphs = paragraphsOf(lines);
  const underNames = readUnderNames(paragraphs);
  if (underNames) return underNames;

  const cues = takeLabels(
    paragraphs.flat().map((text) => ({ text })),
    "same speaker",
  );
  const first = cues.findIndex((cue) => cue.speaker);
  if (first < 0) return { cues: paragraphs.map((paragraph) => ({ text: joinText(paragraph) })), shape: "paragraphs" };
  const hasPreamble = first <= MAX_PREAMBLE_LINES;
  const preamble = hasPreamble ? cues.splice(0, first).map((cue) => cue.text) : [];
  return { cues, shape: "captions", preamble };
}

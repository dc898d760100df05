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

/** Word gives a name a paragraph of its own. */
function withNamesAttached(paragraphs: string[][]): string[][] {
  const uses = tally(paragraphs.map(([first, second]) => second ?? first));
  const isName = ([first, second]: string[]): boolean => second === undefined && looksLikeName(first);
  if (!paragraphs.some((lines) => isName(lines) && (uses.get(lines[0]) as number) > 1)) return paragraphs;
  const takesNext = paragraphs.map(
    (lines, index) => isName(lines) && index + 1 < paragraphs.length && !isName(paragraphs[index + 1]),
  );
  return paragraphs.flatMap((lines, index) =>
    takesNext[index - 1] ? [] : [takesNext[index] ? [...lines, ...paragraphs[index + 1]] : lines],
  );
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

/** A conversation may be full of annotations, such as `{laughter}`, so less is asked of one. */
function requireWords(lines: string[], isConversation: boolean): void {
  const sample = lines.slice(0, 2000).join("\n").slice(0, 200_000);
  const share = (pattern: RegExp): number =>
    (sample.match(pattern)?.join("").length ?? 0) / sample.replace(/\s/g, "").length;
  const isCode = share(/[{}<>=;_\\|$`]/g) > (isConversation ? 0.12 : 0.03);
  const isFigures = sample.length > 500 && share(/\d/g) > 0.15;
  const isEncoded = share(/[!-~]{40,}/g) > 0.5;
  const separators = lines.filter(Boolean).map((line) => line.split(/[,;](?! )/).length);
  const isTable = separators.length > 1 && separators.every((count) => count > 2);
  if (share(/[\p{L}\p{M}]/gu) < 0.6 || isCode || isFigures || isEncoded || isTable) {
    refuse(
      "This is text, but it reads as code or data, not as speech. Import a transcript, a subtitle file or a recording.",
    );
  }
}

function readParagraphs(lines: string[]): Reading {
  const paragraphs = paragraphsOf(lines);
  const underNames = readUnderNames(withNamesAttached(paragraphs));
  if (underNames) return underNames;

  const cues = takeLabels(
    paragraphs.flat().map((text) => ({ text })),
    "same speaker",
  );
  const first = cues.findIndex((cue) => cue.speaker);
  if (first < 0) {
    const texts = paragraphs.map(joinText);
    // A title and a date are short, and end no sentence.
    const body = texts.findIndex((text) => text.length > 100 || /[.!?。]$/.test(text));
    const from = body > 0 && body <= 2 && /[.!?。]/.test(texts[body]) ? body : 0;
    return {
      cues: texts.slice(from).map((text) => ({ text })),
      shape: "paragraphs",
      preamble: paragraphs.slice(0, from).flat(),
    };
  }
  const hasPreamble = first <= MAX_PREAMBLE_LINES;
  const preamble = hasPreamble ? cues.splice(0, first).map((cue) => cue.text) : [];
  return { cues, shape: "captions", preamble };
}

/** Text without times. */
export function readProse(lines: string[]): Reading {
  const reading = readParagraphs(lines);
  const uses = tally(reading.cues.flatMap(({ speaker }) => speaker ?? []));
  requireWords(lines, [...uses.values()].filter((count) => count > 2).length > 1);
  return reading;
}

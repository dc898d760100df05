import { decodeHTMLStrict } from "entities";
import { EXPORT_MARK } from "../transcript.ts";
import { type Cue, joinText, letterCount, type Reading, tidy } from "./cue.ts";
import { takeLabels } from "./names.ts";
import { type Block, readTimedBlocks } from "./timed-blocks.ts";
import { readWebVtt } from "./webvtt.ts";

// Only known tags go: in SRT, `a <b` and `List<T>` are text.
const MARKUP =
  /<\/?(?:[biuc](?:\.[^<>\s]*)?|v|ruby|rt|br ?\/?|(?:font|lang|span)(?: [^<>]*)?)>|<\d[\d:.]*>|\{\\[^{}]*\}/gi;
const VOICE = /<v(?:\.[^<>\s]*)? ([^<>]*)>/;

const plain = (line: string): string =>
  tidy(decodeHTMLStrict(line.replace(MARKUP, (tag) => (/^<br/i.test(tag) ? " " : ""))));

/** YouTube's automatic captions scroll: each cue starts with the line that ended the one before. */
function withoutRepeats(blocks: Block[]): Block[] {
  if (blocks.filter(({ lines }) => lines.length > 1).length < blocks.length / 4) return blocks;
  const texts = blocks.map((block) => block.lines.filter((line) => plain(line)));
  const repeats = texts.map(
    (lines, index) => index > 0 && lines.length > 0 && plain(lines[0]) === plain(texts[index - 1].at(-1) ?? ""),
  );
  const scrolls = repeats.some((isRepeat, index) => isRepeat && texts[index].length > 1);
  if (!scrolls || repeats.filter(Boolean).length < blocks.length / 3) return blocks;
  return blocks.map((block, index) => ({ ...block, lines: texts[index].slice(Number(repeats[index])) }));
}

function cuesOf({ startMs, endMs, id, speaker, lines }: Block): Cue[] {
  const utterance = id?.match(/^(.+\/\d+)-\d+$/)?.[1];
  // Splitting on a group gives text, name, text, name, text.
  const parts = [speaker, ...lines.join("\n").split(VOICE)];
  return parts.flatMap((name, index) => {
    const text = index % 2 === 0 && joinText((parts[index + 1] as string).split("\n").map(plain));
    return text ? { startMs, endMs, utterance, speaker: (name && plain(name)) || undefined, text } : [];
  });
}

/** WebVTT, SRT, SBV and Teams' older layout. Gives `undefined` for text with no timing lines. */
export function readCaptions(lines: string[], isWebVtt: boolean): Reading | undefined {
  let { blocks, preamble } = readTimedBlocks(lines, isWebVtt);
  if (!isWebVtt && blocks.length === 0) return undefined;

  const header = isWebVtt ? lines.slice(0, 8) : [];
  const isOurs = header.some((line) => line.endsWith(EXPORT_MARK));
  if (isWebVtt) {
    // The standard drops a cue with a careless time, or text after a stray blank line. We lose no words.
    const standard = readWebVtt(lines.join("\n").trimStart());
    const size = (of: Block[]): number => letterCount(of.flatMap((block) => block.lines));
    if (size(standard) >= size(blocks) && standard.length >= blocks.length) blocks = standard;
    if (isOurs)
      preamble = header.filter((line) => line.startsWith("NOTE ")).map((line) => decodeHTMLStrict(line.slice(5)));
  }
  return {
    cues: takeLabels(withoutRepeats(blocks).flatMap(cuesOf), "unknown"),
    shape: isOurs ? "segments" : "captions",
    preamble,
    language: header.find((line) => line.startsWith("Language:"))?.slice(9),
  };
}

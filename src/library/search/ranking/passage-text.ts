import type { Segment } from "../../../contract/fields.ts";
import type { Passage } from "../../../contract/operations/search.ts";
import type { Database } from "../../../store/database.ts";
import { readSegments } from "../../segments.ts";
import type { Layout } from "../storage/layout.ts";
import { isUnspaced, wordSpans } from "../text/words.ts";

export const PASSAGE_WORDS = 200;
/** How far a passage reaches back from its anchor, beside how far it goes on. */
export const LOOK_BACK = 0.3;
/** A longer run without a space counts as several words. */
const PIECE = /\S{1,40}/gu;
/** Less of a segment than this, at a passage's edge, is left out. */
const MIN_FRAGMENT_WORDS = 8;

/** What a reader would count as a word: what stands between spaces, or a character of a script without them. */
interface Piece {
  segment: Segment;
  start: number;
  end: number;
  position: number;
}

function piecesOf(segment: Segment, firstPosition: number): Piece[] {
  const words = wordSpans(segment.text);
  const pieces: Piece[] = [];
  let next = 0;
  for (const { index, 0: text } of segment.text.matchAll(PIECE)) {
    const end = index + text.length;
    pieces.push({ segment, start: index, end, position: firstPosition + next });
    for (; next < words.length && words[next].start < end; next++) {
      const { start } = words[next];
      if (start <= index || !isUnspaced(segment.text.slice(start, start + 2))) continue;
      pieces[pieces.length - 1].end = start;
      pieces.push({ segment, start, end, position: firstPosition + next });
    }
  }
  return pieces;
}

/** The speakers' names count towards the limit. */
const nameWords = ({ segment }: Piece): number => segment.speaker.split(/\s+/).length;

/** The longest passage around an anchor that keeps within `bounds`, as lines of "Speaker: text". */
export function readPassage(
  library: Database,
  sessionKey: number,
  layout: Layout,
  anchor: number,
  bounds: { from: number; to: number },
): Omit<Passage, "sessionId" | "title"> | undefined {
  const from = Math.max(bounds.from, anchor - PASSAGE_WORDS);
  const to = Math.min(bounds.to, anchor + PASSAGE_WORDS);
  const sinceSegment = Math.max(1, layout.segmentOf(layout.lineAt(from)));
  const limit = Math.max(1, layout.segmentOf(layout.lineAt(to)) - sinceSegment + 1);
  const pieces = readSegments(library, sessionKey, { sinceSegment, limit })
    .flatMap((segment) => piecesOf(segment, layout.startOf(layout.lineOf(segment.segment))))
    .filter(({ position }) => position >= from && position < to);
  if (pieces.length === 0) return undefined;
  const chosen = withoutFragments(around(pieces, anchor), anchor);
  const [first, last] = [chosen[0], chosen[chosen.length - 1]];

  let text = "";
  for (const [index, piece] of chosen.entries()) {
    const before = chosen[index - 1];
    if (before?.segment.speaker !== piece.segment.speaker) text += `${before ? "\n" : ""}${piece.segment.speaker}: `;
    else if (before.segment !== piece.segment || before.end < piece.start) text += " ";
    if (!before && !startsSegment(piece)) text += "…";
    text += piece.segment.text.slice(piece.start, piece.end);
  }
  return {
    firstSegment: first.segment.segment,
    lastSegment: last.segment.segment,
    at: Math.floor(first.segment.startMs / 1000),
    text: endsSegment(last) ? text : `${text}…`,
  };
}

const startsSegment = ({ segment, start }: Piece): boolean => segment.text.slice(0, start).trim() === "";
const endsSegment = ({ segment, end }: Piece): boolean => segment.text.slice(end).trim() === "";

function around(pieces: Piece[], anchor: number): Piece[] {
  let first = Math.max(
    0,
    pieces.findLastIndex(({ position }) => position <= anchor),
  );
  let last = first;
  let words = 1 + nameWords(pieces[first]);
  for (;;) {
    const [before, after] = [pieces[first - 1], pieces[last + 1]];
    const backwards = before && (!after || anchor - before.position < (after.position - anchor) * LOOK_BACK);
    const [added, neighbour] = backwards ? [before, pieces[first]] : [after, pieces[last]];
    if (!added) break;
    words += 1 + (added.segment.speaker === neighbour.segment.speaker ? 0 : nameWords(added));
    if (words > PASSAGE_WORDS) break;
    if (backwards) first--;
    else last++;
  }
  return pieces.slice(first, last + 1);
}

function withoutFragments(pieces: Piece[], anchor: number): Piece[] {
  const [first, last] = [pieces[0], pieces[pieces.length - 1]];
  const fragments = [!startsSegment(first) && first.segment, !endsSegment(last) && last.segment].filter(
    (segment) => segment && pieces.filter((piece) => piece.segment === segment).length < MIN_FRAGMENT_WORDS,
  );
  const whole = pieces.filter(({ segment }) => !fragments.includes(segment));
  const keepsAnchor =
    whole.some(({ position }) => position <= anchor) && whole.some(({ position }) => position >= anchor);
  return keepsAnchor ? whole : pieces;
}

import type { Excerpt } from "../../../contract/operations/search.ts";
import type { Database } from "../../../store/database.ts";
import type { Session } from "../../sessions.ts";
import { type Line, readDetails } from "../session-text.ts";
import type { Layout } from "../storage/layout.ts";
import { type Span, wordSpans } from "../text/words.ts";
import type { WeightedMatches } from "./session-ranking.ts";

const EXCERPT_WORDS = 40;
const WORDS_BEFORE = 8;
const EXCERPT_CHARS = 400;
/** A title or a name is in the row already, so speech with the same words is the better excerpt. */
const DETAIL_SHARE = 0.9;

interface Occurrence {
  position: number;
  term: number;
}

/** The stretch of one line that holds most of the query. With nothing wanted, the transcript's beginning. */
export function bestExcerpt(
  library: Database,
  session: Session,
  layout: Layout,
  wanted: WeightedMatches[],
  slot: number,
): Excerpt {
  const occurrences = wanted
    .flatMap(({ matches }, term) => {
      const { positions, size } = matches.load(slot);
      return Array.from(positions.subarray(0, size), (position) => ({ position, term }));
    })
    .sort((a, b) => a.position - b.position);
  const position = bestStart(occurrences, layout, wanted);
  const line = position === undefined ? layout.lineOf(1) : layout.lineAt(position);
  const segment = layout.segmentOf(line);
  const { place, text } = readLine(library, session, line, segment);

  const words = wordSpans(text);
  const lineStart = layout.startOf(line);
  const found = occurrences.flatMap(({ position, term }) => {
    const first = words[position - lineStart];
    const last = words[position - lineStart + wanted[term].matches.length - 1];
    return first && last ? { start: first.start, end: last.end } : [];
  });
  const firstWord = Math.max(0, Math.min((position ?? 0) - lineStart - WORDS_BEFORE, words.length - EXCERPT_WORDS));
  const focus = words[(position ?? lineStart) - lineStart]?.start ?? 0;
  return {
    matchedIn: place,
    segment: segment > 0 && text ? segment : undefined,
    ...cut(text, shownSpan(text, words, firstWord, focus), found),
  };
}

function bestStart(occurrences: Occurrence[], layout: Layout, wanted: WeightedMatches[]): number | undefined {
  let best = { score: 0, position: occurrences.at(0)?.position };
  const countedFor = new Int32Array(wanted.length).fill(-1);
  for (const [first, { position }] of occurrences.entries()) {
    const line = layout.lineAt(position);
    const end = Math.min(layout.startOf(line + 1), position + EXCERPT_WORDS - WORDS_BEFORE);
    let score = 0;
    for (let index = first; index < occurrences.length && occurrences[index].position < end; index++) {
      const { term } = occurrences[index];
      score += wanted[term].weight * (countedFor[term] === first ? 0.001 : 1);
      countedFor[term] = first;
    }
    if (layout.segmentOf(line) < 1) score *= DETAIL_SHARE;
    if (score > best.score) best = { score, position };
  }
  return best.position;
}

/** Empty when the session has changed in the moment since it was indexed. */
function readLine(library: Database, session: Session, line: number, segment: number): Line {
  if (segment < 1) {
    return readDetails(library, session)[line] ?? { place: "comment", text: "" };
  }
  const select = library.sql<string>("SELECT text FROM segments WHERE session_key = ? AND segment = ?").pluck();
  return { place: "transcript", text: select.get(session.key, segment) ?? "" };
}

function shownSpan(text: string, words: Span[], firstWord: number, focus: number): Span {
  const start = Math.max(firstWord > 0 ? words[firstWord].start : 0, focus - EXCERPT_CHARS * 0.75);
  const end = firstWord + EXCERPT_WORDS < words.length ? words[firstWord + EXCERPT_WORDS - 1].end : text.length;
  const atCharacter = (index: number): number => (/[\uDC00-\uDFFF]/.test(text[index] ?? "") ? index - 1 : index);
  return { start: atCharacter(start), end: atCharacter(Math.min(end, start + EXCERPT_CHARS)) };
}

function cut(text: string, shown: Span, found: Span[]): Pick<Excerpt, "excerpt" | "highlights"> {
  const lead = shown.start > 0 ? "…" : "";
  const shift = lead.length - shown.start;
  const highlights: Span[] = [];
  for (const span of found) {
    const start = Math.max(span.start, shown.start) + shift;
    const end = Math.min(span.end, shown.end) + shift;
    const previous = highlights.at(-1);
    if (start >= end) continue;
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end);
    else highlights.push({ start, end });
  }
  const body = text.slice(shown.start, shown.end).replace(/\s/g, " ");
  return { excerpt: lead + body + (shown.end < text.length ? "…" : ""), highlights };
}

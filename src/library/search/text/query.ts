import { ProductError } from "../../../contract/errors.ts";
import { fold, type Span, wordSpans } from "./words.ts";

/** One thing that a session must hold, or must not. The span is its place in the query. */
export interface Term extends Span {
  /** Folded. Several make a phrase. */
  words: string[];
  quoted: boolean;
  /** The last word may go on. */
  prefix: boolean;
  excluded: boolean;
}

/** A short prefix reads a twentieth of the index. */
const MAX_PREFIXES = 10;
const QUOTES = '"“”„«»「」＂';
const PIECE = new RegExp(
  String.raw`(?<minus>(?<!\S)-(?!-))?(?:[${QUOTES}](?<quoted>[^${QUOTES}]*)[${QUOTES}]\*?|[^\s${QUOTES}]+)`,
  "g",
);
/** What holds "follow-up", "v2.1" or an address together. */
const JOINT = /^[-‐‑.'’ʼ_/:@&]?$/;

/** Splits text without spaces where its punctuation separates words, as in "budget,plan". */
function joinedRuns(text: string): Span[][] {
  const runs: Span[][] = [];
  for (const span of wordSpans(text)) {
    const run = runs.at(-1);
    const previousEnd = run?.at(-1)?.end ?? 0;
    const gap = text.slice(previousEnd, span.start);
    // "Anna's" asks for Anna.
    if (run && /^['’ʼ]s$/i.test(text.slice(previousEnd, span.end))) continue;
    if (run && (JOINT.test(gap) || /^\d,\d$/.test(text.slice(previousEnd - 1, span.start + 1)))) run.push(span);
    else runs.push([span]);
  }
  return runs;
}

/** Whatever is not a pair of quotes, a leading minus or a trailing star is text, so there are no syntax errors. */
export function parseQuery(query: string): Term[] {
  const terms = [...query.matchAll(PIECE)].flatMap(({ 0: text, index, groups = {} }) => {
    const quoted = groups.quoted !== undefined;
    return (quoted ? [wordSpans(text)] : joinedRuns(text))
      .filter((run) => run.length > 0)
      .map((run) => {
        const { end } = run[run.length - 1];
        return {
          start: index + run[0].start,
          end: index + end,
          words: run.map((span) => fold(text.slice(span.start, span.end))),
          quoted,
          prefix: text[end] === "*" || (quoted && text.endsWith("*")),
          excluded: groups.minus !== undefined,
        };
      });
  });
  if (terms.filter(({ prefix }) => prefix).length <= MAX_PREFIXES) return terms;
  throw new ProductError("invalid_arguments", `A query takes at most ${MAX_PREFIXES} words with *. Use fewer.`);
}

import { editDistance, normalise } from "../support/wer.ts";
import type { Update } from "./peers.ts";

/**
 * For each utterance, the time from its end until its last word was confirmed.
 * Which word that is comes from the best division of the final text, so the system's own times play no part.
 */
export function delaysMs(utterances: { text: string; endMs: number }[], updates: Update[]): number[] {
  const counts = updates.map(({ text }) => normalise(text).length);
  const written = normalise(updates[updates.length - 1].text);
  const spoken = utterances.map(({ text }) => normalise(text));
  let divide = 0;
  return utterances.map(({ endMs }, index) => {
    const [own, next] = [spoken[index], spoken.slice(index + 1, index + 3).flat()];
    const rest = written.slice(divide, index + 3 < spoken.length ? divide + own.length + next.length : undefined);
    const costs = [...rest, ""].map(
      (_, at) => editDistance(own, rest.slice(0, at)) + editDistance(next, rest.slice(at)),
    );
    divide += costs.indexOf(Math.min(...costs));
    return updates[counts.findIndex((count) => count >= divide)].atMs - endMs;
  });
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

import type { Meeting } from "./qmsum.ts";

const WINDOW_WORDS = 120;

export interface Window {
  meeting: Meeting;
  firstSegment: number;
  lastSegment: number;
}

const tokens = (text: string): string[] => text.toLowerCase().match(/\w+/g) ?? [];

/** The baseline: textbook BM25 over windows of whole turns with 120 words. */
export function plainBm25(meetings: Meeting[]): (question: string, only?: Meeting) => Window[] {
  const windows: (Window & { words: string[]; counts: Map<string, number> })[] = [];
  for (const meeting of meetings) {
    for (const [index, { text }] of meeting.turns.entries()) {
      let window = windows.at(-1);
      if (window?.meeting !== meeting || window.words.length >= WINDOW_WORDS) {
        window = { meeting, firstSegment: index + 1, lastSegment: 0, words: [], counts: new Map() };
        windows.push(window);
      }
      window.lastSegment = index + 1;
      for (const word of tokens(text)) {
        window.words.push(word);
        window.counts.set(word, (window.counts.get(word) ?? 0) + 1);
      }
    }
  }
  const meanLength = windows.reduce((sum, { words }) => sum + words.length, 0) / windows.length;

  return (question, only) => {
    const scores = windows.map((window) => ({ window, score: 0 }));
    for (const word of new Set(tokens(question))) {
      const holders = scores.filter(({ window }) => window.counts.has(word));
      const idf = Math.log(1 + (windows.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const holder of holders) {
        const count = holder.window.counts.get(word) as number;
        holder.score += (idf * count) / (count + 1.2 * (0.25 + (0.75 * holder.window.words.length) / meanLength));
      }
    }
    return scores
      .filter(({ window }) => !only || window.meeting === only)
      .sort((a, b) => b.score - a.score)
      .map(({ window }) => window);
  };
}

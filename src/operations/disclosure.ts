/** The parts of any tool's result that tell which sessions it shows. */
interface Shown {
  sessionId?: string;
  sessions?: { sessionId: string; excerpt?: string }[];
  passages?: { sessionId: string; text: string }[];
}

// A word and its space, in UTF-8. Counting bytes also weighs scripts that have no spaces.
const BYTES_PER_WORD = 6;

export interface Disclosure {
  sessionIds: string[];
  excerptWords: number;
}

/** Which sessions' content a result hands over. Rows of a plain listing are not content. */
export function disclosureOf(result: unknown): Disclosure {
  const { sessionId, sessions = [], passages = [] } = result as Shown;
  const excerpts = [
    ...sessions.flatMap((row) => (row.excerpt ? { sessionId: row.sessionId, text: row.excerpt } : [])),
    ...passages,
  ];
  const bytes = excerpts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  return {
    sessionIds: [...new Set([...(sessionId ? [sessionId] : []), ...excerpts.map((excerpt) => excerpt.sessionId)])],
    excerptWords: Math.ceil(bytes / BYTES_PER_WORD),
  };
}

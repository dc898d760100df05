import type { Viewer } from "../contract/access.ts";
import type { Segment } from "../contract/fields.ts";
import { limits } from "../contract/limits.ts";
import { readSegments } from "../library/segments.ts";
import { type Session, selectSessions } from "../library/sessions.ts";
import { visibleTo } from "../library/visibility.ts";
import type { Database } from "../store/database.ts";

export interface Cursor {
  sessionId?: string;
  epoch?: number;
  sinceSequence?: number;
}

export interface Feed {
  session?: Session;
  /** The last segment before `segments`. */
  after: number;
  gap: boolean;
  sessionChanged: boolean;
  segments: Segment[];
}

/** The current or most recent recording, among those that the viewer may know of. */
export function latestRecording(database: Database, viewer: Viewer): Session | undefined {
  const { sql, params } = visibleTo(viewer);
  return database
    .sql<Session>(`${selectSessions} WHERE s.kind = 'recording' AND ${sql} ORDER BY s.key DESC LIMIT 1`)
    .get(...params);
}

/** Where a cursor leads in a session: after which segment to go on, and whether that skips any. */
export function locate(
  session: Pick<Session, "epoch" | "segmentCount">,
  cursor: Cursor,
): { after: number; gap: boolean } {
  const { epoch = session.epoch, sinceSequence = 0 } = cursor;
  const oldest = Math.max(0, session.segmentCount - limits.liveReachSegments);
  // Epoch 0 comes from a result that had no session yet, so that cursor has missed nothing.
  const isRightEpoch = epoch === session.epoch || (epoch === 0 && sinceSequence === 0 && !cursor.sessionId);
  const isInReach = isRightEpoch && sinceSequence >= oldest && sinceSequence <= session.segmentCount;
  return { after: isInReach ? sinceSequence : oldest, gap: !isInReach };
}

export function readFeed(database: Database, viewer: Viewer, cursor: Cursor): Feed {
  const session = latestRecording(database, viewer);
  const sessionChanged = cursor.sessionId !== undefined && cursor.sessionId !== session?.id;
  if (!session || sessionChanged) return { session, after: 0, gap: false, sessionChanged, segments: [] };
  const { after, gap } = locate(session, cursor);
  const segments = after < session.segmentCount ? readSegments(database, session.key, { sinceSegment: after + 1 }) : [];
  return { session, after, gap, sessionChanged, segments };
}

let segmenter: Intl.Segmenter | undefined;

/** Words without case or accents. Scripts that have no spaces are split by a dictionary. */
function wordsIn(text: string): string[] {
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("’", "'");
  return [...segmenter.segment(plain)].flatMap(({ segment, isWordLike }) =>
    isWordLike ? segment.replace(/'s$/, "") : [],
  );
}

const unspaced = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}]/u;

function holdsPhrase(words: string[], phrase: string): boolean {
  const wanted = wordsIn(phrase);
  if (wanted.length === 0) return false;
  // A dictionary cuts a name differently with each neighbour, so there any place counts.
  if (unspaced.test(phrase)) return words.join("").includes(wanted.join(""));
  return ` ${words.join(" ")} `.includes(` ${wanted.join(" ")} `);
}

/** Whether new speech is enough to end a poll's wait. */
export function isEnough(
  segments: Segment[],
  { minWords = 0, wakeOn = [] }: { minWords?: number; wakeOn?: string[] },
): boolean {
  if (segments.length === 0 || minWords === 0) return segments.length > 0;
  const words: string[] = [];
  for (const { text } of segments) if (words.push(...wordsIn(text)) >= minWords) return true;
  return wakeOn.some((phrase) => holdsPhrase(words, phrase));
}

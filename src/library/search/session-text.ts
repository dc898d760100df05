import type { MatchPlace } from "../../contract/operations/search.ts";
import type { Database } from "../../store/database.ts";
import { readComments } from "../comments.ts";
import { type Session, tagsOf } from "../sessions.ts";

export interface Line {
  place: MatchPlace;
  text: string;
}

/** All that a session can be found by. */
export interface SessionText {
  details: Line[];
  segments: { segment: number; speaker: string; text: string }[];
  language: string | null;
}

/** In an order that stays while the session's stamp does, with the title first. */
export function readDetails(library: Database, session: Session): Line[] {
  const speakers = library
    .sql<string>("SELECT label FROM session_speakers WHERE session_key = ? AND segment_count > 0 ORDER BY key")
    .pluck()
    .all(session.key);
  const lines = (place: MatchPlace, texts: string[]): Line[] => texts.map((text) => ({ place, text }));
  return [
    ...lines("title", [session.title]),
    ...lines("id", [session.id]),
    ...lines("tag", tagsOf(library, session)),
    ...lines("speaker", speakers),
    ...lines(
      "comment",
      readComments(library, session).map(({ text }) => text),
    ),
  ];
}

export function readSessionText(library: Database, session: Session): SessionText {
  // Rows cross from SQLite several times faster as one JSON text.
  const json = library
    .sql<string>(
      `SELECT json_group_array(json_object('segment', g.segment, 'speaker', coalesce(p.label, ''), 'text', g.text))
       FROM segments g LEFT JOIN session_speakers p ON p.key = g.speaker_key WHERE g.session_key = ?`,
    )
    .pluck()
    .get(session.key) as string;
  const segments = (JSON.parse(json) as SessionText["segments"]).sort((a, b) => a.segment - b.segment);
  return { details: readDetails(library, session), segments, language: session.language };
}

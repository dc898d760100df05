import type { Viewer } from "../contract/access.ts";
import { firstMs, lastMs } from "../contract/dates.ts";

/** How long a client scoped to the live recording still sees it after the stop, to get the last words. */
const LIVE_GRACE_MS = 5 * 60_000;

export interface SessionFilters {
  speaker?: string;
  tag?: string;
  since?: string;
  until?: string;
}

/** A condition on `sessions AS s`, with its parameters in order. */
export interface Condition {
  sql: string;
  params: (string | number)[];
}

/** Matches a column's speaker label against one parameter: the whole name, or its first word, in any case. */
export function speakerMatches(column: string): string {
  // A call into JavaScript for each row is slow, and ASCII does not need it.
  const folded = `iif(length(${column}) = octet_length(${column}), lower(${column}), fold_case(${column}))`;
  return `instr(${folded} || ' ', fold_case(?) || ' ') = 1`;
}

/** The one definition of which sessions a viewer may learn of. Every query about sessions includes it. */
export function visibleTo(viewer: Viewer, filters: SessionFilters = {}): Condition {
  const parts = ["s.state != 'importing'"];
  const params: Condition["params"] = [];
  const require = (sql: string, ...values: Condition["params"]): void => {
    parts.push(sql);
    params.push(...values);
  };
  const requireTags = (tags: string[]): void =>
    require("s.key IN (SELECT session_key FROM tags WHERE tag IN (SELECT value FROM json_each(?)))", JSON.stringify(
      tags,
    ));

  if (viewer !== "owner") {
    require("s.private = 0");
    if (viewer.tags) requireTags(viewer.tags);
    if (viewer.since) require("s.started_at_ms >= ?", firstMs(viewer.since));
    if (viewer.liveOnly) {
      require("s.key = (SELECT max(key) FROM sessions WHERE kind = 'recording')");
      require("(s.state = 'recording' OR s.started_at_ms + s.duration_ms >= ?)", Date.now() - LIVE_GRACE_MS);
    }
  }
  if (filters.tag) requireTags([filters.tag]);
  if (filters.since) require("s.started_at_ms >= ?", firstMs(filters.since));
  if (filters.until) require("s.started_at_ms <= ?", lastMs(filters.until));
  if (filters.speaker) {
    require(`s.key IN (SELECT session_key FROM session_speakers WHERE segment_count > 0 AND ${speakerMatches("label")})`, filters.speaker);
  }
  return { sql: parts.join(" AND "), params };
}

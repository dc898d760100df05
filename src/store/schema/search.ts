// 52 bits, so that JavaScript holds it exactly.
const NEW_STAMP = "random() >> 12";
const NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM search_changes)";

const touch = (key: string): string =>
  `UPDATE search_changes SET revision = ${NEXT_REVISION} WHERE session_key = ${key};`;
const restamp = (key: string): string =>
  `UPDATE search_changes SET revision = ${NEXT_REVISION}, stamp = ${NEW_STAMP} WHERE session_key = ${key};`;
const changed = (...columns: string[]): string => columns.map((name) => `old.${name} IS NOT new.${name}`).join(" OR ");

export const searchSchema = `
-- Triggers keep this, and the search index follows it. A deleted session's row stays, to announce the deletion.
CREATE TABLE search_changes (
  -- Rises with any change that a search could notice.
  revision INTEGER PRIMARY KEY,
  session_key INTEGER NOT NULL UNIQUE,
  -- Changes with the session's words. It is random, so that an index never mistakes a restored library for its own.
  stamp INTEGER NOT NULL
) STRICT;

CREATE TRIGGER search_session_added AFTER INSERT ON sessions BEGIN
  INSERT INTO search_changes SELECT ${NEXT_REVISION}, new.key, ${NEW_STAMP}
  WHERE NOT EXISTS (SELECT 1 FROM search_changes WHERE session_key = new.key);
END;
CREATE TRIGGER search_session_removed AFTER DELETE ON sessions BEGIN ${restamp("old.key")} END;
CREATE TRIGGER search_session_changed AFTER UPDATE ON sessions BEGIN ${touch("new.key")} END;
-- segment_count stands for added segments, which saves a trigger on each of them.
CREATE TRIGGER search_session_reworded AFTER UPDATE ON sessions
WHEN ${changed("id", "title", "state", "language", "epoch", "segment_count", "damaged")}
BEGIN ${restamp("new.key")} END;

CREATE TRIGGER search_segment_changed AFTER UPDATE OF text, speaker_key ON segments
WHEN ${changed("text", "speaker_key")} BEGIN ${restamp("new.session_key")} END;
CREATE TRIGGER search_segment_removed AFTER DELETE ON segments BEGIN ${restamp("old.session_key")} END;
CREATE TRIGGER search_speaker_renamed AFTER UPDATE OF label ON session_speakers BEGIN ${restamp("new.session_key")} END;
CREATE TRIGGER search_comment_added AFTER INSERT ON comments BEGIN ${restamp("new.session_key")} END;
CREATE TRIGGER search_comment_changed AFTER UPDATE OF text ON comments BEGIN ${restamp("new.session_key")} END;
CREATE TRIGGER search_comment_removed AFTER DELETE ON comments BEGIN ${restamp("old.session_key")} END;
CREATE TRIGGER search_tag_added AFTER INSERT ON tags BEGIN ${restamp("new.session_key")} END;
CREATE TRIGGER search_tag_removed AFTER DELETE ON tags BEGIN ${restamp("old.session_key")} END;
`;

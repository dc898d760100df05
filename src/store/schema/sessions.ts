export const sessionsSchema = `
CREATE TABLE sessions (
  -- Never reused, so that nothing derived from a deleted session can attach to a new one.
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL CHECK (kind IN ('recording', 'import')),
  -- An 'importing' session is shown to nobody, and is discarded if the app stops first.
  state TEXT NOT NULL CHECK (state IN ('importing', 'recording', 'transcribing', 'complete')),
  title TEXT NOT NULL,
  started_at_ms INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL DEFAULT 0,
  language TEXT,
  epoch INTEGER NOT NULL,
  segment_count INTEGER NOT NULL DEFAULT 0,
  has_audio INTEGER NOT NULL DEFAULT 0,
  private INTEGER NOT NULL DEFAULT 0,
  damaged INTEGER NOT NULL DEFAULT 0,
  -- Of an imported file's content, so that the same file makes one session.
  content_hash TEXT UNIQUE
) STRICT;
CREATE INDEX sessions_by_start ON sessions (started_at_ms, key, private, damaged, state);
CREATE INDEX sessions_by_kind ON sessions (kind);
CREATE INDEX sessions_unfinished ON sessions (state) WHERE state != 'complete';

CREATE TABLE segments (
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  segment INTEGER NOT NULL,
  start_ms INTEGER NOT NULL,
  end_ms INTEGER NOT NULL,
  source TEXT NOT NULL,
  -- A row of session_speakers. No foreign key: its index would double the cost of this table.
  speaker_key INTEGER NOT NULL,
  speaker_set_by_owner INTEGER NOT NULL DEFAULT 0,
  text TEXT NOT NULL,
  PRIMARY KEY (session_key, segment)
) STRICT, WITHOUT ROWID;

CREATE TABLE tags (
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  tag TEXT NOT NULL,
  PRIMARY KEY (session_key, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_tag ON tags (tag);

CREATE TABLE comments (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  segment INTEGER,
  author TEXT NOT NULL,
  by_agent INTEGER NOT NULL,
  created_at_ms INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_session ON comments (session_key);

CREATE TABLE vocabulary (key INTEGER PRIMARY KEY, term TEXT NOT NULL UNIQUE) STRICT;
`;

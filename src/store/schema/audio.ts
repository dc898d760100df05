export const audioSchema = `
-- Deleting this row is what destroys a session's audio: its files are noise without the key.
CREATE TABLE audio_keys (
  session_key INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  key BLOB NOT NULL
) STRICT;

CREATE TABLE audio_tracks (
  session_key INTEGER NOT NULL REFERENCES audio_keys ON DELETE CASCADE,
  source TEXT NOT NULL,
  format INTEGER NOT NULL,
  -- NULL until the whole track is on disk.
  duration_ms INTEGER,
  -- Everything before this is transcribed.
  settled_ms INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (session_key, source)
) STRICT, WITHOUT ROWID;

-- Apart from the track's row, which changes with every segment.
CREATE TABLE audio_peaks (
  session_key INTEGER NOT NULL,
  source TEXT NOT NULL,
  peaks BLOB NOT NULL,
  PRIMARY KEY (session_key, source),
  FOREIGN KEY (session_key, source) REFERENCES audio_tracks ON DELETE CASCADE
) STRICT;
`;

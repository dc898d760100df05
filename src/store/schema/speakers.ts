export const speakersSchema = `
CREATE TABLE session_speakers (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  label TEXT NOT NULL,
  origin TEXT NOT NULL DEFAULT 'file' CHECK (origin IN ('file', 'source', 'voice', 'recognised', 'owner')),
  -- The N of "Speaker N". It stays taken under a name, so that no label comes to mean someone else.
  number INTEGER,
  -- The owner put several voices under this label, so the pass must not part them.
  is_merged INTEGER NOT NULL DEFAULT 0,
  talk_ms INTEGER NOT NULL DEFAULT 0,
  segment_count INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session_key, label)
) STRICT;

-- Which speaker each voice of a running transcription is. Negative ids stand for a whole source.
CREATE TABLE session_voices (
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  voice_id INTEGER NOT NULL,
  speaker_key INTEGER NOT NULL,
  recognised_key INTEGER,
  PRIMARY KEY (session_key, voice_id)
) STRICT, WITHOUT ROWID;

-- Those who have a voiceprint. Keys are never reused: a running transcription may hold a forgotten one.
CREATE TABLE people (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  folded_name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE voiceprints (
  key INTEGER PRIMARY KEY,
  person_key INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  -- The named speaker that it was taken from. It outlives the session.
  speaker_key INTEGER UNIQUE REFERENCES session_speakers ON DELETE SET NULL,
  model_hash TEXT NOT NULL,
  speech_ms INTEGER NOT NULL,
  -- The speaker's talk time when it was taken. A change shows that their segments have changed.
  talk_ms INTEGER NOT NULL,
  -- Little-endian 32-bit floats.
  direction BLOB NOT NULL
) STRICT;
CREATE INDEX voiceprints_by_person ON voiceprints (person_key);

-- Background work on a session's audio. Asking again makes a new key, which voids a result under way.
CREATE TABLE speaker_tasks (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('relabel', 'enrol')),
  speaker_count INTEGER,
  failures INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session_key, kind)
) STRICT;

CREATE TRIGGER talk_added AFTER INSERT ON segments BEGIN
  UPDATE session_speakers SET talk_ms = talk_ms + new.end_ms - new.start_ms, segment_count = segment_count + 1
  WHERE key = new.speaker_key;
END;
CREATE TRIGGER talk_removed AFTER DELETE ON segments BEGIN
  UPDATE session_speakers SET talk_ms = talk_ms - old.end_ms + old.start_ms, segment_count = segment_count - 1
  WHERE key = old.speaker_key;
END;
CREATE TRIGGER talk_moved AFTER UPDATE OF speaker_key ON segments BEGIN
  UPDATE session_speakers SET talk_ms = talk_ms - old.end_ms + old.start_ms, segment_count = segment_count - 1
  WHERE key = old.speaker_key;
  UPDATE session_speakers SET talk_ms = talk_ms + new.end_ms - new.start_ms, segment_count = segment_count + 1
  WHERE key = new.speaker_key;
END;
`;

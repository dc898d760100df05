export const speakersSchema = `
CREATE TABLE session_speakers (
  key INTEGER PRIMARY KEY,
  session_key INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  label TEXT NOT NULL,
  talk_ms INTEGER NOT NULL DEFAULT 0,
  segment_count INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session_key, label)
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

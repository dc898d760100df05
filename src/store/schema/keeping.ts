export const keepingSchema = `
-- A row commits with each deletion, and goes once no trace of what was deleted is left in any file.
CREATE TABLE unwiped_deletions (key INTEGER PRIMARY KEY AUTOINCREMENT) STRICT;

-- The latest time that retention believes. There is a row only while the owner has chosen a period.
CREATE TABLE retention_clock (key INTEGER PRIMARY KEY CHECK (key = 1), at_ms INTEGER NOT NULL) STRICT;

-- When each session entered the library. A clock that is set back cannot make that earlier.
CREATE TABLE arrivals (
  session_key INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  at_ms INTEGER NOT NULL
) STRICT;
CREATE TRIGGER session_arrived AFTER INSERT ON sessions BEGIN
  INSERT INTO arrivals VALUES (new.key, max(unixepoch() * 1000, coalesce((SELECT at_ms FROM retention_clock), 0)));
END;
`;

export const accessSchema = `
CREATE TABLE audit (
  key INTEGER PRIMARY KEY,
  operation_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL CHECK (outcome IN ('started', 'succeeded', 'failed'))
) STRICT;
CREATE INDEX audit_by_operation ON audit (operation_id);

CREATE TABLE activity (
  key INTEGER PRIMARY KEY,
  at_ms INTEGER NOT NULL,
  client_id TEXT NOT NULL,
  client_name TEXT NOT NULL,
  tool TEXT NOT NULL,
  -- No title and no foreign key: the entry outlives the session, and keeps nothing of it.
  session_id TEXT,
  kind TEXT NOT NULL CHECK (kind IN ('read', 'refused', 'change')),
  operation_id TEXT
) STRICT;
`;

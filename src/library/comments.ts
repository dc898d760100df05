import { randomBytes } from "node:crypto";
import { localIso } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import type { Comment } from "../contract/fields.ts";
import { limits } from "../contract/limits.ts";
import type { Database } from "../store/database.ts";
import type { Store } from "../store/store.ts";
import { requireSegment } from "./segments.ts";
import { announce, type SessionRef } from "./sessions.ts";

interface CommentRecord {
  id: string;
  author: string;
  by_agent: number;
  created_at_ms: number;
  segment: number | null;
  text: string;
}

function toComment(record: CommentRecord): Comment {
  return {
    commentId: record.id,
    author: record.author,
    byAgent: record.by_agent === 1,
    createdAt: localIso(record.created_at_ms),
    segment: record.segment ?? undefined,
    text: record.text,
  };
}

export function readComments(database: Database, session: SessionRef): Comment[] {
  return database
    .sql<CommentRecord>("SELECT * FROM comments WHERE session_key = ? ORDER BY key")
    .all(session.key)
    .map(toComment);
}

export type NewComment = Pick<Comment, "author" | "byAgent" | "segment" | "text"> & { createdAtMs?: number };

export function addComment(store: Store, session: SessionRef, comment: NewComment): Comment {
  const { author, byAgent, segment, text, createdAtMs = Date.now() } = comment;
  if (segment !== undefined) requireSegment(store, session, segment);
  const stored = store
    .sql<number>("SELECT count(*) FROM comments WHERE session_key = ?")
    .pluck()
    .get(session.key) as number;
  if (stored >= limits.commentsPerSession) {
    throw new ProductError(
      "invalid_arguments",
      `A session holds at most ${limits.commentsPerSession} comments. Delete some first.`,
    );
  }
  const record = store
    .sql<CommentRecord>(
      `INSERT INTO comments (id, session_key, segment, author, by_agent, created_at_ms, text)
       VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *`,
    )
    .all(randomBytes(6).toString("hex"), session.key, segment ?? null, author, Number(byAgent), createdAtMs, text)[0];
  announce(store, "session", session);
  return toComment(record);
}

export function deleteComment(store: Store, session: SessionRef, commentId: string): void {
  const { changes } = store.sql("DELETE FROM comments WHERE session_key = ? AND id = ?").run(session.key, commentId);
  if (changes === 0)
    throw new ProductError("not_found", "The session has no comment with that id. Show it to see its comments.");
  announce(store, "session", session);
}

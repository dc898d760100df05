import { ProductError } from "../contract/errors.ts";
import type { Segment, SessionRow } from "../contract/fields.ts";
import { limits } from "../contract/limits.ts";
import type { SegmentSelection, sessionOperations } from "../contract/operations/sessions.ts";
import type { OutputOf } from "../contract/operations.ts";
import { addComment, deleteComment, readComments } from "../library/comments.ts";
import { correctSegment, countSegments, readSegments } from "../library/segments.ts";
import { listSessions, sessionRow } from "../library/session-rows.ts";
import { listTags, type Session, sessionByKey, setTags, tagsOf, updateSession } from "../library/sessions.ts";
import { isDamage } from "../platform/failures.ts";
import { withinBudget } from "./budget.ts";
import type { Context, Handlers } from "./context.ts";
import { transcriptSchema, transcriptTable } from "./transcript-table.ts";

type Paging = Omit<OutputOf<"get_segments">, "segments">;

function segmentPage<Body>(
  context: Context,
  { sessionId, ...selection }: SegmentSelection & { sessionId: string },
  body: (segments: Segment[]) => Body,
): Paging & Body {
  const { store } = context.library;
  const session = context.session(sessionId);
  const { limit, sinceSegment, ...filters } = selection;
  try {
    const found = readSegments(store, session.key, { ...selection, limit: limit && limit + 1 });
    const totalCount =
      Object.keys(filters).length > 0 ? countSegments(store, session.key, filters) : session.segmentCount;
    return withinBudget(context, found.slice(0, limit), (segments) => ({
      sessionId,
      epoch: session.epoch,
      isActive: session.state === "recording",
      returnedCount: segments.length,
      totalCount,
      hasMore: segments.length < found.length,
      nextSinceSegment: segments.length > 0 ? segments[segments.length - 1].segment + 1 : sinceSegment || 1,
      ...body(segments),
    }));
  } catch (error) {
    if (isDamage(error)) updateSession(store, session, { damaged: 1 });
    throw error;
  }
}

function currentRow({ library: { store } }: Context, { key }: Session): SessionRow {
  return sessionRow(store, sessionByKey(store, key) as Session);
}

/** A tag in any client's scope hands out access, so agents may neither add nor remove it. */
function requireScopesUntouched({ app }: Context, before: string[], after: string[]): void {
  const scopeTags = app.access.clients.list().flatMap((client) => client.scope.tags ?? []);
  const touched = scopeTags.find((tag) => before.includes(tag) !== after.includes(tag));
  if (touched === undefined) return;
  throw new ProductError(
    "not_permitted",
    `The tag "${touched}" controls access, so only the owner can add or remove it.`,
  );
}

export const sessionHandlers: Handlers<typeof sessionOperations> = {
  list_sessions: (context, query) => {
    const limit = Math.min(query.limit, limits.sessionsPerPage);
    const list = listSessions(context.library.store, context.viewer, { ...query, limit });
    return withinBudget(context, list.sessions, (sessions, cut) => ({
      ...list,
      hasMore: list.hasMore || cut,
      sessions,
    }));
  },
  get_session: (context, { sessionId, commentOffset }) => {
    const { store } = context.library;
    const session = context.session(sessionId);
    const row = sessionRow(store, session);
    const all = readComments(store, session);
    return withinBudget(context, all.slice(commentOffset), (comments, hasMore) => ({
      ...row,
      epoch: session.epoch,
      segmentCount: session.segmentCount,
      isTranscribing: session.state === "transcribing",
      commentCount: all.length,
      hasMore,
      comments,
    }));
  },
  read_transcript: (context, selection) =>
    segmentPage(context, selection, (segments) => ({
      schema: transcriptSchema,
      transcript: transcriptTable(segments),
    })),
  get_segments: (context, selection) => segmentPage(context, selection, (segments) => ({ segments })),
  update_session: (context, { sessionId, title, tags }) => {
    const { store } = context.library;
    const session = context.session(sessionId);
    if (title === undefined && tags === undefined)
      throw new ProductError("invalid_arguments", "Give a title, tags or both.");
    if (tags && context.client) requireScopesUntouched(context, tagsOf(store, session), tags);
    store.transaction(() => {
      updateSession(store, session, { title });
      if (tags) setTags(store, session, tags);
    });
    return currentRow(context, session);
  },
  add_comment: ({ client, library, session }, { sessionId, text, segment }) => {
    const comment = { author: client?.name ?? "Owner", byAgent: client !== undefined, text, segment };
    const { text: _text, ...added } = addComment(library.store, session(sessionId), comment);
    return { sessionId, ...added };
  },
  correct_segment: ({ library, session }, { sessionId, segment, text }) => {
    correctSegment(library.store, session(sessionId), segment, text);
    library.keeper.shredder.wipeSoon();
    return {};
  },
  set_private: (context, input) => {
    const session = context.session(input.sessionId);
    updateSession(context.library.store, session, { private: input.private ? 1 : 0 });
    return currentRow(context, session);
  },
  delete_comment: async ({ library, session }, { sessionId, commentId }) => {
    deleteComment(library.store, session(sessionId), commentId);
    await library.keeper.shredder.destroy();
    return {};
  },
  list_tags: ({ library }) => ({ tags: listTags(library.store) }),
};

import type { searchOperations } from "../contract/operations/search.ts";
import { withinBudget } from "./budget.ts";
import type { Handlers } from "./context.ts";

export const searchHandlers: Handlers<typeof searchOperations> = {
  search_sessions: async (context, query) => {
    const found = await context.library.search.sessions(context, query);
    // An agent has no use for offsets, and would pay for them in tokens.
    const rows = context.client ? found.sessions.map(({ highlights: _, ...row }) => row) : found.sessions;
    return withinBudget(context, rows, (sessions, cut) => ({ ...found, hasMore: found.hasMore || cut, sessions }));
  },
  search_passages: async (context, query) => {
    if (query.sessionId) context.session(query.sessionId);
    const found = await context.library.search.passages(context, query);
    return withinBudget(context, found.passages, (passages, cut) => ({
      ...found,
      hasMore: found.hasMore || cut,
      passages,
    }));
  },
};

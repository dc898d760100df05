import { create } from "zustand";
import type { SessionRow } from "../../contract/fields.ts";
import type { OutputOf } from "../../contract/operations.ts";
import { client } from "../connection/client.ts";
import { asTyped } from "./as-typed.ts";

export const PAGE_ROWS = 50;

export interface Search {
  text: string;
  filters: { speaker?: string; tag?: string; since?: string; until?: string };
  sort: "relevance" | "newest" | "oldest";
}

/** Kept out of the URL, which the browser writes to its history. */
export const useSearch = create<Search>(() => ({ text: "", filters: {}, sort: "relevance" }));

/** The words that matched in the result that was last opened, so that its transcript marks them too. */
export const useOpenedMatch = create<{ sessionId?: string; terms: string[] }>(() => ({ terms: [] }));

type Found = OutputOf<"search_sessions">;
export type Result = SessionRow & Partial<Found["sessions"][number]>;
export type ResultPage = Omit<Found, "sessions"> & { sessions: Result[] };

export function resultPage(
  { text, filters, sort }: Search,
  page: number,
): { queryKey: unknown[]; queryFn(context: { signal: AbortSignal }): Promise<ResultPage> } {
  const selection = { ...filters, limit: PAGE_ROWS, offset: page * PAGE_ROWS };
  const query = asTyped(text);
  return {
    queryKey: query ? ["search_sessions", { ...selection, query, sort }] : ["list_sessions", selection],
    queryFn: ({ signal }) =>
      query
        ? client.call("search_sessions", { ...selection, query, sort }, { signal })
        : client.call("list_sessions", selection, { signal }),
  };
}

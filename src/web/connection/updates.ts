import type { Query } from "@tanstack/react-query";
import { create } from "zustand";
import type { AppEvent, Topic } from "../../contract/events.ts";
import type { OperationName } from "../../contract/operations.ts";
import { toast } from "../ui/toasts.tsx";
import { client } from "./client.ts";
import type { News } from "./connection.ts";
import { queryClient } from "./queries.ts";

const PAUSE_BETWEEN_READS_MS = 150;

type EventOf<Type> = Extract<AppEvent, { type: Type }>;

export const useLevels = create<EventOf<"levels">["levels"]>(() => ({}));
export const useUnconfirmed = create<Omit<EventOf<"unconfirmed">, "type">>(() => ({ sessionId: "", rows: [] }));

const listings: OperationName[] = [
  "list_sessions",
  "search_sessions",
  "list_tags",
  "list_speakers",
  "get_activity",
  "preview_retention",
];

const readsOf: Record<Topic, OperationName[]> = {
  status: ["get_status", "get_app", "list_models"],
  settings: ["get_settings", "get_vocabulary", "get_mcp", "list_models", "get_retention"],
  models: ["list_models", "get_status"],
  speakers: ["list_speakers"],
  clients: ["list_clients", "list_hosts"],
  approvals: ["list_approvals"],
  activity: ["get_activity", "list_clients"],
};

const refreshing = new Map<string, { again: boolean }>();

/** Reads again at once. A flood of events in one lane costs one read at a time, and the last is never missed. */
async function refresh(lane: string, predicate: (query: Query) => boolean): Promise<void> {
  const running = refreshing.get(lane);
  if (running) {
    running.again = true;
    return;
  }
  const state = { again: true };
  refreshing.set(lane, state);
  while (state.again) {
    state.again = false;
    // A read under way may have been answered before the change.
    const underWay = queryClient.getQueryCache().findAll({ predicate, fetchStatus: "fetching" });
    await Promise.allSettled(underWay.map((query) => query.promise));
    await queryClient.invalidateQueries({ predicate });
    await new Promise((resolve) => setTimeout(resolve, PAUSE_BETWEEN_READS_MS));
  }
  refreshing.delete(lane);
}

function refreshReads(lane: string, names: unknown[]): void {
  void refresh(lane, (query) => names.includes(query.queryKey[0]));
}

/** An approval has a dialog of its own, and what the status reports has a banner. */
async function showNotice(message: string): Promise<void> {
  const status = await client.call("get_status", {}).catch(() => undefined);
  const bannered = [status?.problem, status?.stopReason, ...(status?.sources.map(({ problem }) => problem) ?? [])];
  if (!message.includes("approval") && !bannered.includes(message)) toast(message);
}

export function followEvents(news: News): void {
  if (news.type === "online") void refresh("all", () => true);
  if (news.type === "offline") useUnconfirmed.setState({ rows: [] });
  if (news.type === "changed") refreshReads(news.topic, readsOf[news.topic]);
  if (news.type === "levels") useLevels.setState(news.levels, true);
  if (news.type === "unconfirmed") useUnconfirmed.setState(news);
  if (news.type === "session") refreshReads("listings", listings);
  if (news.type === "session" || news.type === "segments") {
    const isAboutIt = (query: Query): boolean =>
      (query.queryKey[1] as { sessionId?: string }).sessionId === news.sessionId;
    void refresh(news.sessionId, isAboutIt);
  }
  if (news.type === "notice") void showNotice(news.message);
}

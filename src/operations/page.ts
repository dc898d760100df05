import type { pageOperations } from "../contract/operations/page.ts";
import { readSegments } from "../library/segments.ts";
import type { Handlers } from "./context.ts";

export interface PageControl {
  start(): Promise<void>;
  newLink(): Promise<string>;
  close(): Promise<void>;
}

export const pageHandlers: Handlers<typeof pageOperations> = {
  new_page_link: async ({ app }) => ({ url: await app.page.newLink() }),
  get_timeline: ({ library, session }, { sessionId }) => {
    const segments = readSegments(library.store, session(sessionId).key);
    const speakers = [...new Set(segments.map((segment) => segment.speaker))];
    const indexes = new Map(speakers.map((speaker, index) => [speaker, index]));
    return {
      speakers,
      spans: segments.map(({ startMs, endMs, speaker }) => [startMs, endMs, indexes.get(speaker) as number]),
    };
  },
};

import type { Source } from "./audio.ts";

export type Topic = "status" | "settings" | "models" | "speakers" | "clients" | "approvals" | "activity";

/** What the owner's event stream carries. Most events say only what to read again. */
export type AppEvent =
  | { type: "changed"; topic: Topic }
  /** A session was made, edited, relabelled or deleted. */
  | { type: "session"; sessionId: string }
  /** Confirmed segments were added at a session's end. */
  | { type: "segments"; sessionId: string }
  | {
      type: "unconfirmed";
      sessionId: string;
      rows: { source: Source; startMs: number; speaker: string; text: string }[];
    }
  /** Each source's recent peak, from 0 to 1. */
  | { type: "levels"; levels: Partial<Record<Source, number>> }
  /** Also shown as a desktop notification, which the system may store: it holds no title, name or speech. */
  | { type: "notice"; message: string };

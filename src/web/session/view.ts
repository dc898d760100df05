import { type CSSProperties, createContext, useContext } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Segment } from "../../contract/fields.ts";
import type { InputOf, OutputOf } from "../../contract/operations.ts";
import type { Matcher } from "../ui/matches.ts";

const VOICE_COLOURS = 8;
export const PAGE_SEGMENTS = 100;

export type Session = OutputOf<"get_session">;
export type Timeline = OutputOf<"get_timeline">;

export type SessionDialog =
  | { kind: "name"; speaker: string }
  | { kind: "reassign" | "note"; line: Segment }
  | { kind: "delete_session" | "delete_audio" | "transcribe_again" };

/** What the parts of one open session share. Each line subscribes for itself, so playing redraws only two of them. */
export interface View {
  /** What a narrow window shows. */
  pane: "transcript" | "notes" | "speakers";
  /** A new object scrolls to the line, and marks it. */
  target?: { segment: number };
  /** A new object moves the player. */
  seek?: { toMs: number; play: boolean; segment?: number };
  isPlaying: boolean;
  spokenSegment?: number;
  /** The transcript keeps up with the player or the recording, until the reader scrolls away. */
  isFollowing: boolean;
  /** Finds the words to mark. */
  matcher?: Matcher;
  /** Lives here, because a line that scrolls out of sight is discarded. */
  draft?: { segment: number; text: string };
  /** Lives here, because its field is replaced when the recording stops. */
  note: { text: string; segment?: number };
  dialog?: SessionDialog;
}

export interface OpenSession {
  sessionId: string;
  view: StoreApi<View>;
  /** A speaker keeps one colour for as long as the session is open. */
  voiceOf(speaker: string): CSSProperties;
}

export function openSession(session: Session, start: Partial<View>): OpenSession {
  const speakers = session.speakers.map((speaker) => speaker.name);
  return {
    sessionId: session.sessionId,
    view: createStore<View>(() => ({
      pane: "transcript",
      isPlaying: false,
      isFollowing: true,

      note: { text: "" },
      ...start,
    })),
    voiceOf(speaker) {
      if (!speakers.includes(speaker)) speakers.push(speaker);
      return { "--voice": `var(--voice-${speakers.indexOf(speaker) % VOICE_COLOURS})` } as CSSProperties;
    },
  };
}

export const SessionContext = createContext<OpenSession>(undefined as never);

export const useOpenSession = (): OpenSession => useContext(SessionContext);

export function useView<Value>(select: (view: View) => Value): Value {
  return useStore(useOpenSession().view, select);
}

export function showLine(view: StoreApi<View>, segment: number): void {
  view.setState(({ seek }) => ({ pane: "transcript", target: { segment }, isFollowing: seek?.segment === segment }));
}

export function pageHolding(sessionId: string, segment: number): InputOf<"get_segments"> {
  return { sessionId, sinceSegment: segment - ((segment - 1) % PAGE_SEGMENTS), limit: PAGE_SEGMENTS };
}

/** The line that began last by `atMs`. Lines are numbered as they were confirmed, so their times are not in order. */
export function segmentAt({ spans }: Timeline, atMs: number): number | undefined {
  let best: number | undefined;
  spans.forEach(([startMs], index) => {
    if (startMs <= atMs && (best === undefined || startMs >= spans[best][0])) best = index;
  });
  return best === undefined ? undefined : best + 1;
}

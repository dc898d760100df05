import { limits } from "../contract/limits.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import { Bell } from "../recording/bell.ts";
import { type Feed, isEnough, readFeed } from "../recording/live-feed.ts";
import type { State } from "../recording/state.ts";
import { recorderStatus, visibleRecording } from "../recording/status.ts";
import { withinBudget } from "./budget.ts";
import type { Context } from "./context.ts";
import { liveSchema, type TableRow, transcriptTable } from "./transcript-table.ts";

type LiveResult = OutputOf<"live_transcript">;

export function currentState({ app, library, viewer }: Context): State {
  return recorderStatus(library.recorder, viewer, app.speech.status()).state;
}

function present(context: Context, { session, after, gap, sessionChanged, segments }: Feed, state: State): LiveResult {
  const recording = visibleRecording(context.library.recorder, context.viewer);
  const isFollowed = recording?.session.id === session?.id && !sessionChanged;
  const confirmed = segments.map((segment): TableRow => ({ ...segment, status: "C" }));
  // Unconfirmed text has no number yet.
  const unconfirmed = (recording && isFollowed ? recording.transcription.unconfirmed : []).map(
    (row): TableRow => ({ ...row, segment: 0, status: "U" }),
  );
  // A budget cuts from the end of this list: after a gap it is the oldest rows that can be spared.
  return withinBudget(context, [...(gap ? confirmed.toReversed() : confirmed), ...unconfirmed], (rows) => {
    const shown = rows.filter(({ status }) => status === "C").sort((a, b) => a.segment - b.segment);
    const sinceSequence = shown.at(-1)?.segment ?? after;
    return {
      sessionId: session?.id,
      state,
      epoch: session?.epoch ?? 0,
      sinceSequence,
      gap,
      sessionChanged,
      hasMore: sinceSequence < after + segments.length,
      minPollIntervalSeconds: limits.minPollIntervalSeconds,
      schema: liveSchema,
      text: transcriptTable([...shown, ...rows.slice(shown.length)]),
    };
  });
}

export async function liveTranscript(context: Context, input: InputOf<"live_transcript">): Promise<LiveResult> {
  const deadlineMs = performance.now() + Math.min(input.waitSeconds ?? 0, limits.liveWaitSeconds) * 1000;
  const read = (): Feed => readFeed(context.library.store, context.viewer, input);
  const changed = new Bell();
  const unsubscribe = context.app.events.subscribe(
    ({ type }) => type !== "levels" && type !== "unconfirmed" && changed.ring(),
  );
  try {
    const first = { feed: read(), state: currentState(context) };
    for (let { feed, state } = first; ; feed = read(), state = currentState(context)) {
      const isNews =
        feed.gap || feed.sessionChanged || state !== first.state || feed.session?.id !== first.feed.session?.id;
      const result = present(context, feed, state);
      const leftMs = deadlineMs - performance.now();
      if (leftMs <= 0 || isNews || result.hasMore || isEnough(feed.segments, input)) return result;
      await changed.wait(context.signal, leftMs);
    }
  } finally {
    unsubscribe();
  }
}

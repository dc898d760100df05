import { sharedMs } from "../../speech/speakers/span.ts";
import type { Store } from "../../store/store.ts";
import type { SessionRef } from "../sessions.ts";
import { nameSpeaker, reassignSegment } from "./edits.ts";
import { isName, speakersOf } from "./labels.ts";
import { type PlacedSegment, placedSegments } from "./relabel.ts";

type NamedSegment = PlacedSegment & { name: string };

/** The name that covered more than half of the time of `segments`. */
function nameOfMost(segments: PlacedSegment[], named: NamedSegment[]): string | undefined {
  const covered = new Map<string, number>();
  let totalMs = 0;
  for (const segment of segments) {
    totalMs += segment.endMs - segment.startMs;
    for (const old of named) {
      const ms = old.source === segment.source ? sharedMs(old, segment) : 0;
      if (ms > 0) covered.set(old.name, (covered.get(old.name) ?? 0) + ms);
    }
  }
  return [...covered].find(([, ms]) => ms > totalMs / 2)?.[0];
}

/** Gives the names that the owner set to whoever speaks at the same moments of the transcript that `replace` stores. */
export function keepingNames(store: Store, session: SessionRef, replace: () => void): void {
  const speakers = new Map(speakersOf(store, session).map((speaker) => [speaker.key, speaker]));
  const named = placedSegments(store, session).flatMap((segment) => {
    const { label = "", origin } = speakers.get(segment.speakerKey) ?? {};
    return isName(label) && (origin === "owner" || segment.isPinned) ? { ...segment, name: label } : [];
  });
  replace();

  const segments = placedSegments(store, session);
  for (const speaker of speakersOf(store, session)) {
    const own = segments.filter((segment) => segment.speakerKey === speaker.key);
    const name = nameOfMost(own, named);
    if (name !== undefined) nameSpeaker(store, session, speaker.label, name);
  }
  const pinned = named.filter((segment) => segment.isPinned);
  for (const segment of segments) {
    const name = nameOfMost([segment], pinned);
    if (name !== undefined) reassignSegment(store, session, segment.segment, name);
  }
}

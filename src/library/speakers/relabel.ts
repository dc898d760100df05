import type { Source } from "../../contract/audio.ts";
import { best, type Span } from "../../speech/speakers/span.ts";
import type { Database } from "../../store/database.ts";
import type { SessionRef } from "../sessions.ts";
import {
  addAnonymousSpeaker,
  findSpeaker,
  makeAnonymous,
  type SessionSpeaker,
  setLabel,
  sourceSpeakerKey,
  speakersOf,
} from "./labels.ts";
import { nameOfPerson } from "./voiceprints.ts";

export interface PlacedSegment extends Span {
  segment: number;
  source: Source;
  speakerKey: number;
  isPinned: 0 | 1;
}

/** One voice that the pass found, and the segments that are its own. */
interface VoiceGroup {
  personKey?: number;
  segments: number[];
}

export interface Findings {
  groups: VoiceGroup[];
  /** Segments that are closest to a known person, but not close enough to bear the name. */
  unsure: number[];
}

export function placedSegments(database: Database, session: SessionRef): PlacedSegment[] {
  return database
    .sql<PlacedSegment>(
      `SELECT segment, source, start_ms AS startMs, end_ms AS endMs, speaker_key AS speakerKey,
         speaker_set_by_owner AS isPinned
       FROM segments WHERE session_key = ? ORDER BY start_ms, segment`,
    )
    .all(session.key);
}

interface Share {
  group: VoiceGroup;
  speaker: SessionSpeaker;
  ms: number;
}

/**
 * Matches each group to the speaker that it mostly was, so that labels keep their meaning. A speaker that the
 * owner merged may take several groups. One that the owner named goes only to a group that holds most of it.
 */
function findHomes(shares: Share[]): Map<VoiceGroup, SessionSpeaker> {
  const homes = new Map<VoiceGroup, SessionSpeaker>();
  for (const { group, speaker } of shares.toSorted((a, b) => b.ms - a.ms)) {
    if (homes.has(group) || speaker.origin === "source") continue;
    const largest = (of: (share: Share) => boolean) => best(shares.filter(of), (share) => share.ms)?.item;
    const isMostOfSpeaker = largest((share) => share.speaker === speaker)?.group === group;
    const isMostOfGroup = largest((share) => share.group === group)?.speaker === speaker;
    const isFree = ![...homes.values()].includes(speaker);
    if (speaker.origin === "owner" ? isMostOfSpeaker || (speaker.isMerged && isMostOfGroup) : isFree) {
      homes.set(group, speaker);
    }
  }
  return homes;
}

/** Applies the pass's findings to the labels as they stand now. Call it inside a transaction. */
export function relabel(database: Database, session: SessionRef, { groups, unsure }: Findings): void {
  const segments = new Map(placedSegments(database, session).map((segment) => [segment.segment, segment]));
  const speakers = speakersOf(database, session);
  const membersOf = (group: VoiceGroup) =>
    group.segments.flatMap((number) => segments.get(number) ?? []).filter((segment) => !segment.isPinned);
  const shares = groups.flatMap((group) => {
    const members = membersOf(group);
    return speakers.flatMap((speaker) => {
      const own = members.filter((segment) => segment.speakerKey === speaker.key);
      return own.length > 0 ? { group, speaker, ms: own.reduce((ms, it) => ms + it.endMs - it.startMs, 0) } : [];
    });
  });
  const homes = findHomes(shares);

  // Two people whom the owner told apart stay apart, even if they sound alike.
  const housed = new Set(homes.values());
  const untouched = new Set(speakers.filter((it) => it.origin === "owner" && !housed.has(it)).map((it) => it.key));
  const pinnedKeys = new Set([...segments.values()].filter((it) => it.isPinned).map((it) => it.speakerKey));
  const isRegrouped = (key: number) => shares.some((share) => share.speaker.key === key);
  // Names that were recognised live are earned again, from the whole meeting.
  for (const { key, origin } of speakers) {
    if (origin === "recognised" && !pinnedKeys.has(key) && isRegrouped(key))
      makeAnonymous(database, session, key, "voice");
  }

  const move = database.sql("UPDATE segments SET speaker_key = ? WHERE session_key = ? AND segment = ?");
  for (const group of groups) {
    const members = membersOf(group).filter((segment) => !untouched.has(segment.speakerKey));
    if (members.length === 0) continue;
    const home = homes.get(group);
    const name = home?.origin === "owner" ? undefined : nameOfPerson(database, group.personKey);
    const namesake = name === undefined ? undefined : findSpeaker(database, session, name);
    const key = namesake?.key ?? home?.key ?? addAnonymousSpeaker(database, session);
    if (name !== undefined && !namesake) setLabel(database, key, name, "recognised");
    for (const { segment, speakerKey } of members) if (speakerKey !== key) move.run(key, session.key, segment);
  }
  for (const { segment, source, speakerKey } of membersOf({ segments: unsure })) {
    if (speakers.some(({ key, origin }) => key === speakerKey && origin === "owner")) continue;
    move.run(sourceSpeakerKey(database, session, source), session.key, segment);
  }
}

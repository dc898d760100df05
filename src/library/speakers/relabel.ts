import type { Source } from "../../contract/audio.ts";
import { best, type Span } from "../../speech/speakers/span.ts";
import type { SurveyResult } from "../../speech/speakers/survey.ts";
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
export interface VoiceGroup {
  personKey?: number;
  segments: number[];
  /** These are closest to a known person, but not close enough to bear the name. */
  isUnsure?: boolean;
}

export function groupsOf(segments: PlacedSegment[], { voices, voiceOfSegment }: SurveyResult): VoiceGroup[] {
  const numbersOf = (voice: number | "unsure") =>
    segments.flatMap(({ segment }, at) => (voiceOfSegment[at] === voice ? segment : []));
  return [
    ...voices.map(({ personKey }, voice) => ({ personKey, segments: numbersOf(voice) })),
    { isUnsure: true, segments: numbersOf("unsure") },
  ];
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

function sharesOf(group: VoiceGroup, members: PlacedSegment[], speakers: SessionSpeaker[]): Share[] {
  return speakers.flatMap((speaker) => {
    const own = members.filter((segment) => segment.speakerKey === speaker.key);
    return own.length > 0 ? { group, speaker, ms: own.reduce((ms, it) => ms + it.endMs - it.startMs, 0) } : [];
  });
}

function speakerKeyOfGroup(database: Database, session: SessionRef, group: VoiceGroup, home?: SessionSpeaker): number {
  const name = home?.origin === "owner" ? undefined : nameOfPerson(database, group.personKey);
  const namesake = name === undefined ? undefined : findSpeaker(database, session, name);
  const key = namesake?.key ?? home?.key ?? addAnonymousSpeaker(database, session);
  if (name !== undefined && !namesake) setLabel(database, key, name, "recognised");
  return key;
}

/** Applies the pass's findings to the labels as they stand now. Call it inside a transaction. */
export function relabel(database: Database, session: SessionRef, groups: VoiceGroup[]): void {
  const segments = placedSegments(database, session);
  const loose = segments.filter((segment) => !segment.isPinned);
  const speakers = speakersOf(database, session);
  const groupOf = new Map(groups.flatMap((group) => group.segments.map((segment) => [segment, group])));
  const shares = groups
    .filter((group) => !group.isUnsure)
    .flatMap((group) =>
      sharesOf(
        group,
        loose.filter((it) => groupOf.get(it.segment) === group),
        speakers,
      ),
    );
  const homes = findHomes(shares);
  const keyOfGroup = new Map<VoiceGroup, number>();

  const plans = new Map(
    speakers.map((speaker) => {
      const mainGroup = best(
        shares.filter((it) => it.speaker === speaker),
        (it) => it.ms,
      )?.item.group;
      const isOwners = speaker.origin === "owner";
      // Two people whom the owner told apart stay apart, even if they sound alike.
      const stays = isOwners && ![...homes.values()].includes(speaker);
      const hasPins = segments.some((it) => it.isPinned && it.speakerKey === speaker.key);
      // Names that were recognised live are earned again, from the whole meeting.
      if (speaker.origin === "recognised" && mainGroup && !hasPins)
        makeAnonymous(database, session, speaker.key, "voice");
      return [speaker.key, { stays, isOwners, mainGroup: speaker.origin === "source" ? undefined : mainGroup }];
    }),
  );

  const move = database.sql("UPDATE segments SET speaker_key = ? WHERE session_key = ? AND segment = ?");
  for (const { segment, source, speakerKey } of loose) {
    const plan = plans.get(speakerKey);
    // A segment in which the pass heard nobody goes where most of its speaker goes.
    const group = groupOf.get(segment) ?? plan?.mainGroup;
    if (!group || plan?.stays || (group.isUnsure && plan?.isOwners)) continue;
    const key = group.isUnsure
      ? sourceSpeakerKey(database, session, source)
      : (keyOfGroup.get(group) ?? speakerKeyOfGroup(database, session, group, homes.get(group)));
    keyOfGroup.set(group, key);
    if (key !== speakerKey) move.run(key, session.key, segment);
  }
}

import type { Viewer } from "../../contract/access.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Store } from "../../store/store.ts";
import { requireSegment } from "../segments.ts";
import { announce, type SessionRef } from "../sessions.ts";
import { visibleTo } from "../visibility.ts";
import {
  absorbSpeaker,
  addSpeaker,
  findSpeaker,
  fold,
  isName,
  makeAnonymous,
  type Origin,
  requireSpeaker,
  type SessionSpeaker,
  setLabel,
  speakersOf,
} from "./labels.ts";
import { queueTask } from "./tasks.ts";
import { dropOrphanVoiceprints, dropVoiceprint, moveVoiceprint, renameVoiceprints } from "./voiceprints.ts";

type Labelled = Pick<SessionSpeaker, "key" | "label">;

/** Where another speaker has the label already, the two become one. */
function changeLabel(store: Store, session: SessionRef, speaker: SessionSpeaker, label: string, origin: Origin) {
  const found = findSpeaker(store, session, label);
  const namesake = found?.key === speaker.key ? undefined : found;
  const result: Labelled = namesake?.segmentCount ? namesake : { key: (namesake ?? speaker).key, label };
  if (namesake) absorbSpeaker(store, session, speaker.key, namesake.key);
  setLabel(store, result.key, result.label, namesake?.origin === "owner" ? "owner" : origin);
  if (namesake?.segmentCount || speaker.isMerged || speaker.origin === "source") {
    store.sql("UPDATE session_speakers SET is_merged = 1 WHERE key = ?").run(result.key);
  }
  if (isName(label)) moveVoiceprint(store, speaker.key, result);
  else dropVoiceprint(store, speaker.key);
  announce(store, "session", session);
  return result;
}

/** Changes one session only. Returns the speaker that now has the name. */
export function nameSpeaker(store: Store, session: SessionRef, label: string, name: string): Labelled {
  return store.transaction(() => {
    const named = changeLabel(store, session, requireSpeaker(store, session, label), name, "owner");
    queueTask(store, session, "enrol");
    return named;
  });
}

export function mergeSpeakers(store: Store, session: SessionRef, label: string, intoLabel: string): void {
  const into = requireSpeaker(store, session, intoLabel);
  if (into.key === requireSpeaker(store, session, label).key) {
    throw new ProductError("invalid_arguments", "Those are the same speaker. Give two different labels.");
  }
  nameSpeaker(store, session, label, into.label);
}

/** `label` is one of the session's speakers, or a new one. */
export function reassignSegment(store: Store, session: SessionRef, segment: number, label: string): void {
  requireSegment(store, session, segment);
  store.transaction(() => {
    const key = findSpeaker(store, session, label)?.key ?? addSpeaker(store, session, label, "owner");
    store
      .sql("UPDATE segments SET speaker_key = ?, speaker_set_by_owner = 1 WHERE session_key = ? AND segment = ?")
      .run(key, session.key, segment);
    // Someone with nothing left to their name was never heard here.
    for (const speaker of speakersOf(store, session))
      if (speaker.segmentCount === 0) dropVoiceprint(store, speaker.key);
    queueTask(store, session, "enrol");
  });
  announce(store, "session", session);
}

function appearances(store: Store, viewer: Viewer, name: string): { session: SessionRef; speaker: SessionSpeaker }[] {
  if (!isName(name)) {
    throw new ProductError(
      "invalid_arguments",
      `"${name}" is not a person's name: it means someone else in each session. Name that session's speaker instead.`,
    );
  }
  const { sql, params } = visibleTo(viewer);
  return store
    .sql<SessionRef>(
      `SELECT s.key, s.id FROM sessions s WHERE ${viewer === "owner" ? "TRUE" : sql}
       AND s.key IN (SELECT session_key FROM session_speakers WHERE fold_case(label) = ?)`,
    )
    .all(...params, fold(name))
    .flatMap((session) =>
      speakersOf(store, session).flatMap((speaker) => (fold(speaker.label) === fold(name) ? { session, speaker } : [])),
    );
}

const nobody = (name: string): ProductError =>
  new ProductError("not_found", `Nobody is named "${name}". List the speakers to see their names.`);

/** In every session. If someone has the new name already, the two become one person. */
export function renamePerson(store: Store, name: string, newName: string): void {
  if (!isName(newName)) {
    throw new ProductError("invalid_arguments", `"${newName}" is not a name. To remove a name, forget the person.`);
  }
  store.transaction(() => {
    const found = appearances(store, "owner", name);
    if (!renameVoiceprints(store, name, newName) && found.length === 0) throw nobody(name);
    for (const { session, speaker } of found) changeLabel(store, session, speaker, newName, speaker.origin);
  });
}

/** Leaves the sessions that `viewer` cannot see as they are, with their voiceprints. Returns how many it changed. */
export function forgetPerson(store: Store, viewer: Viewer, name: string): number {
  return store.transaction(() => {
    const found = appearances(store, viewer, name);
    const sessionKeys = new Set(found.filter((it) => it.speaker.segmentCount > 0).map((it) => it.session.key));
    if (viewer !== "owner" && sessionKeys.size === 0) throw nobody(name);
    if (!dropOrphanVoiceprints(store, name) && found.length === 0) throw nobody(name);
    for (const { session, speaker } of found) {
      dropVoiceprint(store, speaker.key);
      makeAnonymous(store, session, speaker.key, "owner");
      announce(store, "session", session);
    }
    return sessionKeys.size;
  });
}

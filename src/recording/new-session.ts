import type { Source } from "../contract/audio.ts";
import { announce, createSession, type NewSession, type Session, type SessionRef } from "../library/sessions.ts";
import { logBug } from "../platform/log.ts";
import { createTracks, sweepAudio } from "../store/audio/tracks.ts";
import type { Store } from "../store/store.ts";
import { GrowingTrack } from "./growing-track.ts";

/** Removes a session that never came to be. */
export async function discardSession(store: Store, session: SessionRef): Promise<void> {
  store.sql("DELETE FROM sessions WHERE key = ?").run(session.key);
  announce(store, "session", session);
  await sweepAudio(store, session.id);
}

/** Makes a session with a track open for each source, or else leaves nothing behind. */
export async function openSession(
  store: Store,
  fields: NewSession,
  sources: Source[],
): Promise<{ session: Session; tracks: GrowingTrack[] }> {
  const { session, stored } = store.transaction(() => {
    const session = createSession(store, { ...fields, hasAudio: 1 });
    return { session, stored: createTracks(store, session, sources) };
  });
  const tracks: GrowingTrack[] = [];
  try {
    for (const track of stored) tracks.push(await GrowingTrack.open(track));
    return { session, tracks };
  } catch (error) {
    await Promise.all(tracks.map((track) => track.close()));
    await discardSession(store, session).catch(logBug);
    throw error;
  }
}

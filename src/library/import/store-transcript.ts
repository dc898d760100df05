import { setImmediate as yieldThread } from "node:timers/promises";
import type { Line } from "../../formats/transcript.ts";
import type { Store } from "../../store/store.ts";
import { addComment } from "../comments.ts";
import { appendSegments, speakerKeyFor } from "../segments.ts";
import { createSession, type Session, type SessionRef, setTags, updateSession } from "../sessions.ts";
import type { Parsed } from "./parse-job.ts";

/** Stores it in short transactions, hidden until the last. `discard` gets a session that was left unfinished. */
export async function storeTranscript(
  store: Store,
  { batches, comments, tags, note: _note, ...fields }: Parsed & { contentHash: string },
  signal: AbortSignal,
  discard: (session: SessionRef) => Promise<void>,
): Promise<Session> {
  let session: Session | undefined;
  const speakerKeys = new Map<string, number>();
  const speakerKey = (into: Session, label: string): number => {
    if (!speakerKeys.has(label)) speakerKeys.set(label, speakerKeyFor(store, into, label));
    return speakerKeys.get(label) as number;
  };
  const steps = Math.max(1, batches.length);
  try {
    for (let step = 0; step < steps; step++) {
      if (step > 0) await yieldThread();
      signal.throwIfAborted();
      session = store.transaction(() => {
        const into =
          session ??
          createSession(store, { ...fields, kind: "import", state: "importing", private: fields.private ? 1 : 0 });
        const lines: Line[] = JSON.parse(batches[step] ?? "[]");
        appendSegments(
          store,
          into,
          lines.map((line) => ({ ...line, speakerKey: speakerKey(into, line.speaker) })),
        );
        if (step < steps - 1) return into;
        setTags(store, into, tags);
        for (const comment of comments)
          addComment(store, into, { ...comment, createdAtMs: Date.parse(comment.createdAt) });
        updateSession(store, into, { state: "complete" });
        return into;
      });
    }
    return session as Session;
  } catch (error) {
    if (session) await discard(session);
    throw error;
  }
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { appendSegments, speakerKeyFor } from "../../src/library/segments.ts";
import { createSession, type NewSession, type Session, setTags } from "../../src/library/sessions.ts";
import { Events } from "../../src/platform/events.ts";
import { newKey } from "../../src/store/seal.ts";
import { Store } from "../../src/store/store.ts";

/** A real encrypted library in a scratch folder, for tests of the code that works on one. */
export function scratchStore(): Store & { dispose(): void } {
  const folder = mkdtempSync(join(tmpdir(), "ps-store-"));
  const store = new Store(folder, newKey(), new Events());
  return Object.assign(store, {
    dispose() {
      store.close();
      rmSync(folder, { recursive: true, force: true });
    },
  });
}

export type Seed = Partial<NewSession> & { tags?: string[]; lines?: [speaker: string, text: string][] };

/** Stores a finished session whose lines take five seconds each. */
export function seedSession(store: Store, { tags = [], lines = [], ...fields }: Seed = {}): Session {
  return store.transaction(() => {
    const defaults = {
      kind: "import",
      state: "complete",
      title: "Untitled",
      startedAtMs: Date.now() - 3_600_000,
    } as const;
    const session = createSession(store, { ...defaults, durationMs: lines.length * 5000, ...fields });
    const segments = lines.map(([speaker, text], index) => ({
      startMs: index * 5000,
      endMs: index * 5000 + 4000,
      source: session.kind === "import" ? ("F" as const) : ("M" as const),
      speakerKey: speakerKeyFor(store, session, speaker),
      text,
    }));
    appendSegments(store, session, segments);
    setTags(store, session, tags);
    return session;
  });
}

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SearchIndex } from "../../src/library/search/search-index.ts";
import { INDEX_FORMAT } from "../../src/library/search/storage/inverted-index.ts";
import { findHome } from "../../src/platform/home.ts";
import type { Store } from "../../src/store/store.ts";
import { TestApp } from "../../test/support/app.ts";
import { scratchStore, seedSession } from "../../test/support/library.ts";
import { meetingMaker } from "./made-up-speech.ts";

/** Raise it when the generated sessions change. */
const GENERATOR_VERSION = 1;
const HOUR_MS = 3_600_000;
const LAST_START_MS = Date.UTC(2026, 11, 31, 9);
const TAGS = ["product", "sales", "hiring", "board", "research"];

export interface LargeLibrary {
  /** The library and its index, under the harness's passphrase. Use a copy: `appWithLibrary` makes one. */
  library: string;
  /** The same transcripts, as one plain file each. */
  text: string;
}

function formatHash(): string {
  const store = scratchStore();
  const schema = store.sql("SELECT sql FROM sqlite_schema ORDER BY name").pluck().all().join();
  store.dispose();
  return createHash("sha256").update(`${GENERATOR_VERSION} ${INDEX_FORMAT} ${schema}`).digest("hex").slice(0, 12);
}

async function fill(store: Store, sessionCount: number, textFolder: string): Promise<void> {
  const make = meetingMaker();
  const add = (number: number): void => {
    const { title, lines } = make(number);
    const startedAtMs = LAST_START_MS - (sessionCount - number) * 4 * HOUR_MS;
    seedSession(store, { title, lines, startedAtMs, durationMs: HOUR_MS, tags: [TAGS[number % TAGS.length]] });
    writeFileSync(join(textFolder, `${number}.txt`), lines.map((line) => `${line.join(": ")}\n`).join(""));
  };
  store.connection.pragma("synchronous = OFF");
  for (let first = 1; first <= sessionCount; first += 100) {
    store.transaction(() => {
      for (let number = first; number < first + 100 && number <= sessionCount; number++) add(number);
    });
  }
  const search = new SearchIndex({ store });
  await search.settle().finally(() => search.close());
}

/** A seeded library of one-hour sessions, made once for each storage format. 10,000 take two minutes and 1.2 GB. */
export async function largeLibrary(sessionCount: number): Promise<LargeLibrary> {
  const parent = join(findHome().cache, "bench", `library-${sessionCount}`);
  const folder = join(parent, formatHash());
  if (!existsSync(folder)) {
    console.error(`Generating a library of ${sessionCount} sessions`);
    mkdirSync(parent, { recursive: true });
    for (const outdated of readdirSync(parent)) rmSync(join(parent, outdated), { recursive: true });
    const draft = mkdtempSync(join(parent, "draft-"));
    mkdirSync(join(draft, "text"));
    const app = await TestApp.start({ PARROTSCRIBE_HOME: draft });
    await app.stop();
    await app.withStore((store) => fill(store, sessionCount, join(draft, "text"))).finally(() => app.dispose());
    renameSync(draft, folder);
  }
  return { library: join(folder, "library"), text: join(folder, "text") };
}

/** An app, not yet started, whose home holds a copy of that library. */
export async function appWithLibrary(sessionCount: number, env: Record<string, string> = {}): Promise<TestApp> {
  const { library } = await largeLibrary(sessionCount);
  const app = new TestApp(env);
  mkdirSync(app.home.root, { recursive: true, mode: 0o700 });
  cpSync(library, app.home.library, { recursive: true });
  return app;
}

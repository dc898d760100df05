import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { wavOf } from "../../test/support/audio.ts";
import { connectAgent } from "../../test/support/mcp.ts";
import { percentile } from "../speech/delays.ts";
import { printTable } from "../speech/table.ts";
import { appWithLibrary, largeLibrary } from "../support/large-library.ts";
import { hardQueries } from "./queries.ts";
import { median, sessionCountOption, timed } from "./timing.ts";

// A poll that is due after this long answers late by just as much as the app is held up at that moment.
const WAIT_MS = 20;
const RECORDING_SECONDS = 900;

const sessionCount = sessionCountOption();
const { text: textFolder } = await largeLibrary(sessionCount);
const app = await appWithLibrary(sessionCount);
const { owner } = app;

const loads: Record<string, () => Promise<unknown>> = {
  Nothing: () => sleep(3000),
  "The hardest searches": async () => {
    for (let round = 0; round < 3; round++) {
      await Promise.all(hardQueries.map(({ text }) => owner.call("search_sessions", { query: text, limit: 200 })));
    }
  },
  "Importing 200 transcripts": async () => {
    const paths = readdirSync(textFolder)
      .slice(0, 200)
      .map((file) => join(textFolder, file));
    const { failures } = await owner.call("import_files", { paths });
    if (failures.length > 0) throw new Error(failures[0].message);
  },
  "Deleting 5 sessions": async () => {
    for (let index = 0; index < 5; index++) {
      const offset = Math.floor(((index + 0.5) * sessionCount) / 5);
      const [{ sessionId }] = (await owner.call("list_sessions", { limit: 1, offset })).sessions;
      await owner.call("delete_session", { sessionId });
    }
  },
  "A backup": () => owner.call("back_up", { path: join(app.scratch, "backup") }),
};

try {
  await app.serve();
  const micFile = join(app.scratch, "silence.wav");
  writeFileSync(micFile, wavOf(new Int16Array(RECORDING_SECONDS * SAMPLE_RATE_HZ)));
  await owner.call("play_files", { micFile });
  const agent = await connectAgent(app);
  // The speech model loads meanwhile.
  await sleep(5000);
  const { sessionId, epoch, sinceSequence } = await agent.call("live_transcript");
  const poll = () => agent.call("live_transcript", { sessionId, epoch, sinceSequence, waitSeconds: WAIT_MS / 1000 });

  const rows: (string | number)[][] = [];
  for (const [label, load] of Object.entries(loads)) {
    let busy = true;
    const loading = timed(load).finally(() => {
      busy = false;
    });
    const lateMs: number[] = [];
    while (busy) lateMs.push((await timed(poll)).ms - WAIT_MS);
    if (median(lateMs) < 0) throw new Error("The polls did not wait, so they measured nothing.");
    rows.push([label, (await loading).ms / 1000, median(lateMs), percentile(lateMs, 0.99), Math.max(...lateMs)]);
  }
  console.log(`How late a waiting poll answers, on ${sessionCount} sessions. Target: it is not held up.\n`);
  printTable(["Meanwhile", "Which takes, s", "p50, ms", "p99, ms", "Worst, ms"], rows);
  await agent.close();
} finally {
  await app.dispose();
}

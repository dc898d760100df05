// Times import, export, deletion, backup, restore and doctor on a small and a large library, while another caller
// asks for the live transcript as fast as it can. `--sessions 10,1000` chooses the libraries.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { writeTranscript } from "../../src/formats/write/write-transcript.ts";
import { databasePath } from "../../src/store/store.ts";
import { PASSPHRASE, type TestApp } from "../../test/support/app.ts";
import { appWithLibrary } from "../support/large-library.ts";
import { meetingMaker } from "../support/made-up-speech.ts";

const { values } = parseArgs({ options: { sessions: { type: "string", default: "10,1000" } } });
const POLL_TARGET_MS = 100;
const make = meetingMaker();

function captions(seed: number, hours: number): string {
  const lines = Array.from({ length: hours }, (_, hour) => make(1_000_000 + seed + hour).lines).flat();
  const segments = lines.map(([speaker, text], index) => ({
    startMs: index * 5000,
    endMs: index * 5000 + 4000,
    source: "F" as const,
    speaker,
    text,
  }));
  return [
    ...writeTranscript(
      { title: "", startedAtMs: 0, durationMs: 0, tags: [], private: false, comments: [], segments },
      "srt",
    ),
  ].join("");
}

async function measure(app: TestApp, work: () => Promise<unknown>): Promise<string[]> {
  let isOver = false;
  let slowestMs = 0;
  const polling = (async () => {
    for (; !isOver; await sleep(5)) {
      const askedMs = performance.now();
      await app.owner.call("live_transcript", {}).catch(() => {});
      slowestMs = Math.max(slowestMs, performance.now() - askedMs);
    }
  })();
  const startMs = performance.now();
  await work().finally(() => {
    isOver = true;
  });
  const seconds = (performance.now() - startMs) / 1000;
  await polling;
  return [seconds.toFixed(2), slowestMs.toFixed(0)];
}

async function run(sessionCount: number): Promise<void> {
  const app = await (await appWithLibrary(sessionCount)).serve();
  const { owner, scratch } = app;
  const file = (name: string, text: string): string => {
    mkdirSync(join(scratch, name, ".."), { recursive: true });
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  };
  const row = async (job: string, work: () => Promise<unknown>): Promise<void> => {
    console.log(`| ${sessionCount} | ${job} | ${(await measure(app, work)).join(" | ")} |`);
    // The index follows in the background, which would count against the next job.
    await owner.call("search_sessions", { query: "the" });
  };
  const imported = async (path: string): Promise<string> => {
    const { sessions, failures } = await owner.call("import_files", { paths: [path] });
    if (failures.length > 0) throw new Error(failures[0].message);
    return sessions[0].sessionId;
  };
  try {
    const [first, second] = (await owner.call("list_sessions", {})).sessions.map(({ sessionId }) => sessionId);
    await owner.call("search_sessions", { query: "the" });
    const backup = join(scratch, "all.backup");
    const megabytes = Math.round(statSync(databasePath(app.home.library)).size / 1e6);
    await row(`Back up (${megabytes} MB)`, () => owner.call("back_up", { path: backup }));
    await row("For scale: `openssl enc` and `sync` of the same file", async () => {
      const script = 'openssl enc -aes-256-ctr -K "$3" -iv 0 -in "$1" -out "$2" 2>/dev/null && sync "$2"';
      const [status] = await once(spawn("sh", ["-c", script, "-", backup, `${backup}.peer`, "0".repeat(64)]), "exit");
      if (status !== 0) throw new Error("openssl failed");
    });
    await row("Export one hour as Markdown", () => owner.call("export_session", { sessionId: first, format: "md" }));
    await row("Export all as JSON", () => owner.call("save_export", { format: "json", path: join(scratch, "all") }));
    await row("Delete, the first time after a start", () => owner.call("delete_session", { sessionId: first }));
    await row("Delete another", () => owner.call("delete_session", { sessionId: second }));

    const [short, long] = [file("short.srt", captions(0, 1)), file("long.srt", captions(1, 100))];
    for (let number = 0; number < 100; number++) file(`many/${number}.srt`, captions(200 + number, 1));
    let longId = "";
    await row("Import one hour of SRT", () => imported(short));
    await row("Import a folder of 100 such files", () => imported(join(scratch, "many")));
    await row("Import one file of 100 hours", async () => {
      longId = await imported(long);
    });
    await row("Export those 100 hours as WebVTT", () =>
      owner.call("save_export", { sessionId: longId, format: "vtt", path: scratch }),
    );
    await row("Delete those 100 hours", () => owner.call("delete_session", { sessionId: longId }));
    await row("Doctor", () => owner.call("run_doctor", {}));
    await row("Restore", () => owner.call("restore_backup", { path: backup, passphrase: PASSPHRASE, replace: true }));
  } finally {
    await app.dispose();
  }
}

console.log(
  `| Sessions | Job | Seconds | Slowest live poll, ms (target: under ${POLL_TARGET_MS}) |\n|---|---|---|---|`,
);
for (const count of values.sessions.split(",")) await run(Number(count));

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@toon-format/toon";
import type { TestContext } from "vitest";
import { readAudio, readUtterances } from "../../bench/support/meeting.ts";
import { collectPcm, joinPcm } from "../../src/audio/pcm.ts";
import { requireSession } from "../../src/library/sessions.ts";
import { readTrack } from "../../src/store/audio/reader.ts";
import { tracksOf } from "../../src/store/audio/tracks.ts";
import { TestApp, until } from "../support/app.ts";
import { wavOf } from "../support/audio.ts";
import type { Agent, Json } from "../support/mcp.ts";
import { needData, needPrograms } from "../support/programs.ts";
import { SoundServer } from "../support/pulse.ts";
import { pulseAudio } from "../support/sound-daemons.ts";

const files = {
  wizard: "61-70968-0000",
  belly: "1089-134686-0001",
  lamps: "1089-134686-0002",
  stew: "1089-134686-0000",
};

/** A read sentence, by a word in it. They last 5, 3, 7 and 10 seconds. */
export const speech = (word: keyof typeof files) => readAudio(join("speech", "en", `${files[word]}.flac`));
export const textOf = (word: keyof typeof files) =>
  readUtterances().find(({ file }) => file.includes(files[word])).text;
export const silence = (seconds: number) => new Int16Array(seconds * 16_000);

export function needSpeech(context: TestContext): void {
  needData(context);
  needPrograms(context, "ffmpeg");
}

export function wavFile(app: TestApp, ...parts: Int16Array[]): string {
  const path = join(app.scratch, `${randomUUID()}.wav`);
  writeFileSync(path, wavOf(joinPcm(parts)));
  return path;
}

/** A running app with a sound server of its own. */
export async function appWithSound(context: TestContext, system = pulseAudio) {
  needSpeech(context);
  needPrograms(context, ...system.programs);
  const pulse = await SoundServer.start(system);
  context.onTestFinished(() => pulse.dispose());
  const app = new TestApp(pulse.env);
  context.onTestFinished(() => app.dispose());
  return { pulse, app: await app.serve() };
}

export const rowsOf = (table: string): Json[] => (table ? (decode(table) as Json[]) : []);
export const confirmed = (result: Json) => rowsOf(result.text).filter((row) => row.status === "C");
export const cursorOf = ({ sessionId, epoch, sinceSequence }: Json) => ({ sessionId, epoch, sinceSequence });

/** Polls from a cursor until `isDone`, and gives the confirmed rows and the last result. */
export async function follow(agent: Agent, cursor: Json, isDone: (rows: Json[], result: Json) => boolean) {
  const rows: Json[] = [];
  let result = cursor;
  await until(async () => {
    result = await agent.call("live_transcript", { ...cursorOf(result), waitSeconds: 2 });
    if (result.error || result.gap || result.sessionChanged) throw new Error(JSON.stringify(result));
    rows.push(...confirmed(result));
    return isDone(rows, result);
  }, 120_000);
  return { rows, result };
}

export const says = (word: string) => (rows: Json[]) => rows.some(({ text }) => text.includes(word));

export function statusWhen(app: TestApp, check: (status: Json) => unknown): Promise<Json> {
  return until(async () => {
    const status = await app.owner.call("get_status", {});
    return check(status) ? status : undefined;
  }, 120_000);
}

export const atRest = (app: TestApp) =>
  statusWhen(app, ({ state, backlogSeconds }) => state === "paused" && !backlogSeconds);

export async function segmentsOf(app: TestApp, sessionId: string) {
  return (await app.owner.call("get_segments", { sessionId })).segments;
}

export function storedAudio(app: TestApp, sessionId: string, source: string): Promise<Int16Array> {
  return app.withStore((store) => {
    const tracks = tracksOf(store, requireSession(store, "owner", sessionId));
    return collectPcm(readTrack(tracks.find((track) => track.source === source)));
  });
}

/** The notices that the owner gets from now on. */
export async function noticesOf(app: TestApp): Promise<string[]> {
  const notices: string[] = [];
  const events = app.owner.events();
  await events.next();
  void (async () => {
    for await (const event of events) if (event.type === "notice") notices.push(event.message);
  })().catch(() => {});
  return notices;
}

/** The ids of the app's own child processes whose command line matches. */
export function childrenOf(app: TestApp, pattern: RegExp): number[] {
  const rows = execFileSync("ps", ["-A", "-o", "ppid=,pid=,args="], { encoding: "utf8" }).split("\n");
  return rows.flatMap((row) => {
    const [parent, pid] = row.trim().split(/\s+/).map(Number);
    return parent === app.process?.pid && pattern.test(row) ? pid : [];
  });
}

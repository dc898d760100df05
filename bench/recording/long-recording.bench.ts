// Plays a long call with echo as fast as it can be transcribed, and watches memory. Option: --hours N.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bytesOf } from "../../src/audio/pcm.ts";
import { wavHeader } from "../../src/audio/wav-header.ts";
import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { withWarmApp } from "../speech/product.ts";
import { printTable } from "../speech/table.ts";
import { assembleCall, echoOf, withEcho } from "./call.ts";
import { quantile, usageOf } from "./usage.ts";

const { values } = parseArgs({
  options: { hours: { type: "string", default: "4" }, speed: { type: "string", default: "50" } },
});
const ROUND_SECONDS = 300;
const rounds = Math.ceil((Number(values.hours) * 3600) / ROUND_SECONDS);

const call = assembleCall(11, ROUND_SECONDS);
const microphone = withEcho(call.near, echoOf(call.far, { delayMs: 120, driftPpm: 0, reverbMs: 400 }));

await withWarmApp(true, async (app) => {
  function repeated(name: string, samples: Int16Array): string {
    const [path, round] = [join(app.scratch, name), samples.subarray(0, ROUND_SECONDS * SAMPLE_RATE_HZ)];
    writeFileSync(path, wavHeader(rounds * round.length));
    for (let i = 0; i < rounds; i++) appendFileSync(path, bytesOf(round));
    return path;
  }
  const files = { micFile: repeated("near.wav", microphone), systemFile: repeated("far.wav", call.far) };
  const { sessionId } = await app.owner.call("play_files", { ...files, speed: Number(values.speed) });
  const samples = [];
  for (let sinceSegment = 1, atSeconds = 0; (await app.owner.call("get_status", {})).sessionId; await sleep(250)) {
    const page = await app.owner.call("get_segments", { sessionId, sinceSegment });
    sinceSegment = page.nextSinceSegment;
    atSeconds = Math.max(atSeconds, ...page.segments.map(({ endMs }) => endMs / 1000));
    samples.push({ atSeconds, ...usageOf(app) });
  }

  // The median over one round of the same audio, since memory rises and falls with each collection.
  const around = (endSeconds: number, key: string) =>
    quantile(
      samples
        .filter(({ atSeconds }) => atSeconds > endSeconds - ROUND_SECONDS && atSeconds <= endSeconds)
        .map((sample) => sample[key]),
      0.5,
    );
  const row = (name: string, key: string) => {
    const [early, late] = [around(20 * 60, key), around(rounds * ROUND_SECONDS, key)];
    return [name, early, late, 100 * (late / early - 1), "within 10"];
  };
  printTable(
    ["Resident memory, MB", "After 20 minutes", `After ${values.hours} hours`, "Growth, %", "Target"],
    [row("All processes", "totalMb"), row("The app alone", "appMb")],
  );
});

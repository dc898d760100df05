// Plays calls with a simulated loudspeaker through the built product. Options: --seconds N for each call, --seed N.
import { parseArgs } from "node:util";
import { until } from "../../test/support/app.ts";
import { saveWav, withWarmApp } from "../speech/product.ts";
import { printTable } from "../speech/table.ts";
import { cancelWithAec3 } from "./aec3.ts";
import { assembleCall, assembleCrosstalk, countMistakes, echoOf, withEcho } from "./call.ts";

const { values } = parseArgs({
  options: { seconds: { type: "string", default: "120" }, seed: { type: "string", default: "2" } },
});
const [seconds, seed] = [Number(values.seconds), Number(values.seed)];

const paths = [
  { delayMs: 40, driftPpm: 100, reverbMs: 300 },
  { delayMs: 110, driftPpm: -50, reverbMs: 500 },
  { delayMs: 180, driftPpm: 20, reverbMs: 400 },
  { delayMs: 250, driftPpm: -100, reverbMs: 600 },
];
const groups = [
  { name: "Turns that overlap, echo at −10 dB", assemble: assembleCall, paths },
  { name: "Both sides talk all the time, −10 dB", assemble: assembleCrosstalk, paths: [paths[0], paths[3]] },
  {
    name: "Turns, echo at 0 dB, distorted",
    assemble: assembleCall,
    paths: [{ ...paths[1], levelDb: 0, distortion: 1.5 }],
  },
];

await withWarmApp(false, async (app) => {
  async function microphoneRows(microphone: Int16Array, system?: Int16Array) {
    const files = { micFile: saveWav(app, microphone), systemFile: system && saveWav(app, system) };
    const { sessionId } = await app.owner.call("play_files", { ...files, speed: 1000 });
    await until(async () => (await app.owner.call("get_status", {})).state === "paused", 3_600_000);
    return (await app.owner.call("get_segments", { sessionId })).segments.filter(({ source }) => source === "M");
  }

  const rows = [];
  for (const [groupIndex, group] of groups.entries()) {
    const totals = new Map<string, ReturnType<typeof countMistakes>>();
    for (const [index, path] of group.paths.entries()) {
      const call = group.assemble(seed * 1000 + groupIndex * 10 + index, seconds);
      const microphone = withEcho(call.near, echoOf(call.far, path));
      const runs = {
        "No echo": await microphoneRows(call.near),
        parrotscribe: await microphoneRows(microphone, call.far),
        "WebRTC AEC3": await microphoneRows(await cancelWithAec3(microphone, call.far)),
        "Not cancelled": await microphoneRows(microphone),
      };
      for (const [name, segments] of Object.entries(runs)) {
        const counts = countMistakes(call, segments);
        for (const [key, sum] of Object.entries(totals.get(name) ?? {})) counts[key] += sum;
        totals.set(name, counts);
      }
    }
    for (const [name, { leakedWords, farWords, errors, nearWords }] of totals) {
      rows.push([
        group.name,
        name,
        (100 * leakedWords) / farWords,
        (100 * errors) / nearWords,
        `${farWords} / ${nearWords}`,
      ]);
    }
  }
  printTable(
    [
      "Call",
      "Microphone",
      "Far words on M, % (target under 2)",
      "Near WER, % (target: no echo + 3)",
      "Words, far / near",
    ],
    rows,
  );
});

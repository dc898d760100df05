// Records two real devices in real time while both sides talk without a break. Option: --minutes N (the target is for 30).
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { SoundServer } from "../../test/support/pulse.ts";
import { withWarmApp } from "../speech/product.ts";
import { printTable } from "../speech/table.ts";
import { assembleCrosstalk, countMistakes, echoOf, withEcho } from "./call.ts";
import { quantile, usageOf } from "./usage.ts";

const { values } = parseArgs({ options: { minutes: { type: "string", default: "3" } } });
const seconds = Number(values.minutes) * 60;

const call = assembleCrosstalk(7, seconds);
const microphone = withEcho(call.near, echoOf(call.far, { delayMs: 200, driftPpm: 50, reverbMs: 400 }));
const pulse = await SoundServer.start();
try {
  await withWarmApp(
    true,
    async (app) => {
      const askedMs = performance.now();
      const { sessionId } = await app.owner.call("start_recording", {});
      const [startedMs, before] = [performance.now(), usageOf(app)];
      let isPlaying = true;
      void Promise.all([pulse.play("desk_room", microphone), pulse.play("speakers", call.far)]).then(() => {
        isPlaying = false;
      });
      const backlogs: number[] = [];
      // The backlog is the app's own report. This is the same wait as a reader sees it.
      const segmentAges: number[] = [];
      while (isPlaying) {
        backlogs.push((await app.owner.call("get_status", {})).backlogSeconds);
        const { segments } = await app.owner.call("get_segments", { sessionId, sinceSegment: segmentAges.length + 1 });
        segmentAges.push(...segments.map(({ endMs }) => (performance.now() - startedMs - endMs) / 1000));
        await sleep(200);
      }
      const [stoppedMs, after] = [performance.now(), usageOf(app)];
      await app.owner.call("stop_recording", {});
      const stopSeconds = (performance.now() - stoppedMs) / 1000;

      const { segments } = await app.owner.call("get_segments", { sessionId });
      const near = countMistakes(
        call,
        segments.filter(({ source }) => source === "M"),
      );
      const far = countMistakes(
        { ...call, nearWords: call.farWords },
        segments.filter(({ source }) => source === "S"),
      );
      printTable(
        [`Two sources for ${values.minutes} minutes, with echo and speaker labels`, "Measured", "Target"],
        [
          ["Largest backlog, s", quantile(backlogs, 1), "under 5"],
          ["Median backlog, s", quantile(backlogs, 0.5), ""],
          ["From a segment's end until it is read, median, s", quantile(segmentAges, 0.5), ""],
          ["The same, longest, s", quantile(segmentAges, 1), "12 or less"],
          ["Processor, % of one core", (1e5 * (after.cpuSeconds - before.cpuSeconds)) / (stoppedMs - startedMs), ""],
          ["Memory of all processes, MB", after.totalMb, ""],
          ["Start until audio flows, s", (startedMs - askedMs) / 1000, ""],
          ["Stop until all speech is stored, s", stopSeconds, ""],
          ["WER of the microphone, %", (100 * near.errors) / near.nearWords, ""],
          ["WER of system audio, %", (100 * far.errors) / far.nearWords, ""],
        ],
      );
    },
    pulse.env,
  );
} finally {
  await pulse.dispose();
}

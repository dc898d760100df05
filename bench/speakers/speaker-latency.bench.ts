import { percentile } from "../speech/delays.ts";
import { saveWav, withWarmApp } from "../speech/product.ts";
import { printTable } from "../speech/table.ts";
import { assembleMeeting } from "../support/meeting.ts";
import { speakersIn } from "./material.ts";
import { spanOfWord } from "./scores.ts";

const seconds = process.argv.includes("--full") ? 600 : 130;
const speakers = speakersIn("report").slice(0, 6);
const meeting = assembleMeeting({ seed: 2, speakers, seconds, pauseMs: [400, 1800], shortTurnShare: 0.5 });
const { samples } = meeting;
/** A quick reply shares a passage with the turn before, so only turns that silence follows are timed. */
const turns = meeting.turns.filter(({ endMs }, at) => (meeting.turns[at + 1]?.startMs ?? Infinity) - endMs >= 1000);

/** For each turn, the time from its last sound until the segment that holds that sound is confirmed. */
function delaysMs(speakerLabels: boolean): Promise<number[]> {
  return withWarmApp(speakerLabels, async (app) => {
    const micFile = saveWav(app, samples);
    const { sessionId } = await app.owner.call("play_files", { micFile });
    const began = performance.now();
    const confirmedAtMs: number[] = [];
    for (let feed = await app.owner.call("live_transcript", { sessionId }); feed.state !== "paused"; ) {
      const { epoch, sinceSequence } = feed;
      feed = await app.owner.call("live_transcript", { sessionId, epoch, sinceSequence, waitSeconds: 5 });
      while (confirmedAtMs.length < feed.sinceSequence) confirmedAtMs.push(performance.now() - began);
    }
    const { segments } = await app.owner.call("get_segments", { sessionId, limit: confirmedAtMs.length });
    return turns.map(({ endMs }) => {
      const last = spanOfWord({ startMs: endMs - 200, endMs }, segments);
      return confirmedAtMs[(last?.segment ?? 0) - 1] - endMs;
    });
  });
}

const [without, labelled] = [await delaysMs(false), await delaysMs(true)];
console.log(`From the end of a turn to its confirmed text; ${turns.length} turns in real time, Whisper base.\n`);
printTable(
  ["", "Labels off, ms", "Labels on, ms", "Added %", "Target"],
  [0.5, 0.95].map((share) => {
    const [before, after] = [percentile(without, share), percentile(labelled, share)];
    return [`p${share * 100}`, before.toFixed(0), after.toFixed(0), 100 * (after / before - 1), "under 10%"];
  }),
);

import { decode } from "@toon-format/toon";
import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { connectAgent } from "../../test/support/mcp.ts";
import { assembleMeeting } from "../support/meeting.ts";
import { wordErrorPercent } from "../support/wer.ts";
import { delaysMs, percentile } from "./delays.ts";
import { Ours } from "./ours.ts";
import { installPeers, type Update, whisperLiveKit } from "./peers.ts";
import { saveWav, withWarmApp } from "./product.ts";
import { printTable } from "./table.ts";

const isFull = process.argv.includes("--full");
const { samples, turns, words } = assembleMeeting({
  seed: 4,
  speakers: 12,
  seconds: isFull ? 600 : 120,
  pauseMs: [1000, 2000],
});
/** An utterance ends with its last sound, a little before its clip does. */
const utterances = turns.map((turn) => ({
  ...turn,
  endMs: words.findLast((word) => word.endMs <= turn.endMs)?.endMs ?? 0,
}));

/** An agent follows the recording through the shim, with speaker labels and drafts on. */
function ours(): Promise<Update[]> {
  return withWarmApp(true, async (app) => {
    const agent = await connectAgent(app, { transport: "shim", era: "modern" });
    const micFile = saveWav(app, samples);
    // The clock starts before the recording does, which counts against us.
    const began = performance.now();
    const { sessionId } = await app.owner.call("play_files", { micFile });
    const updates: Update[] = [];
    let feed = await agent.call("live_transcript", { sessionId });
    for (let text = ""; feed.state !== "paused" || feed.text !== ""; ) {
      const { epoch, sinceSequence } = feed;
      feed = await agent.call("live_transcript", { sessionId, epoch, sinceSequence, waitSeconds: 5 });
      const atMs = performance.now() - began;
      const rows = feed.text ? (decode(feed.text) as Record<string, string>[]) : [];
      for (const row of rows) if (row.status === "C") text += ` ${row.text}`;
      updates.push({ atMs, text });
    }
    await agent.close();
    return updates;
  });
}

async function oneDecodeMs(): Promise<number> {
  const model = await Ours.open();
  const times: number[] = [];
  for (const { startMs, endMs } of turns) {
    const began = performance.now();
    await model.whole(samples.subarray(startMs * SAMPLES_PER_MS, endMs * SAMPLES_PER_MS), "en");
    times.push(performance.now() - began);
  }
  return percentile(times, 0.5);
}

function outcome(name: string, updates: Update[]) {
  const delays = delaysMs(utterances, updates);
  const reference = turns.map(({ text }) => text).join(" ");
  const wer = wordErrorPercent([{ reference, hypothesis: updates[updates.length - 1].text }]);
  return { name, p50: percentile(delays, 0.5), p95: percentile(delays, 0.95), wer };
}

const mine = outcome("parrotscribe, at an MCP client", await ours());
const decodeMs = await oneDecodeMs();
installPeers();
const policies = ["simulstreaming", "localagreement"] as const;
const peers = policies.map((policy) => outcome(`WhisperLiveKit, ${policy}`, whisperLiveKit(samples, policy)));
const [p50, p95, wer] = (["p50", "p95", "wer"] as const).map((key) => Math.min(...peers.map((peer) => peer[key])));

console.log(
  `From the end of an utterance to its confirmed text; ${turns.length} utterances in real time, Whisper base.\n`,
);
printTable(
  ["", "p50 ms", "p95 ms", "WER %"],
  [
    ...[...peers, mine].map((row) => [row.name, row.p50.toFixed(0), row.p95.toFixed(0), row.wer]),
    ["Target: half the best peer's, at its WER", (p50 / 2).toFixed(0), (p95 / 2).toFixed(0), wer],
    [`Target: one decode (${decodeMs.toFixed(0)} ms) plus 350 ms`, (decodeMs + 350).toFixed(0), "", ""],
  ],
);

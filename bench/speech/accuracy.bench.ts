import { availableParallelism } from "node:os";
import { normalise } from "../support/wer.ts";
import { english, inSequence, meetings, noises, otherLanguages } from "./material.ts";
import { Ours } from "./ours.ts";
import { fasterWhisper, installPeers } from "./peers.ts";
import { each, fitsOneWindow, score } from "./scoring.ts";
import { printTable } from "./table.ts";

const isFull = process.argv.includes("--full");
installPeers();
const ours = await Ours.open();

const read = english(isFull ? undefined : 100).filter(fitsOneWindow);
const others = otherLanguages();
const sets = new Map([
  [`speech/en, ${read.length} utterances in sequence`, [inSequence(read, 700)]],
  ["meetings", meetings()],
  ...[...new Set(others.map(({ language }) => language))].map(
    (code) => [`speech/multi ${code}`, others.filter(({ language }) => language === code)] as const,
  ),
]);

// Nobody is told the language. One call, because the peer takes a while to start.
const everything = [...[...sets.values()].flat(), ...noises()];
const peerTexts = fasterWhisper(
  everything.map(({ pcm }) => ({ pcm })),
  availableParallelism(),
).texts;

const rows: [string, number, number, number][] = [];
for (const [name, recordings] of sets) {
  const peer = score(recordings, peerTexts.splice(0, recordings.length));
  const file = score(recordings, await each(recordings, ({ pcm }) => ours.transcribe(pcm, "file")));
  const live = score(recordings, await each(recordings, ({ pcm }) => ours.transcribe(pcm, "live")));
  rows.push([name, peer, file, live]);
}
console.log(
  "Error rate in percent (by character for ja and zh), Whisper base. Target: files no worse than the peer.\n",
);
printTable(["", "faster-whisper", "parrotscribe, file", "parrotscribe, live"], rows);

const wordCount = (texts: string[]) => String(normalise(texts.join(" ")).length);
printTable(
  ["Noise and music", "Words written (target 0)"],
  [
    ["faster-whisper", wordCount(peerTexts)],
    ["parrotscribe, file", wordCount(await each(noises(), ({ pcm }) => ours.transcribe(pcm, "file")))],
    ["parrotscribe, live", wordCount(await each(noises(), ({ pcm }) => ours.transcribe(pcm, "live")))],
  ],
);

import { readFile } from "node:fs/promises";
import { installedPath } from "../../platform/installation.ts";
import type { EngineSpec } from "../child/protocol.ts";
import { Recogniser } from "../recogniser.ts";
import { runJob } from "../run-job.ts";
import { Refusal } from "./download.ts";

const SAMPLE_WORDS = "the meeting starts at noon and everyone is welcome".split(" ");
const WAV_HEADER_BYTES = 44;

async function transcribeSample(recogniser: Recogniser, signal: AbortSignal): Promise<string> {
  const wav = await readFile(installedPath("assets", "sample.wav"));
  const pcm = new Int16Array(new Uint8Array(wav.subarray(WAV_HEADER_BYTES)).buffer);
  let text = "";
  const read = async function* () {
    yield pcm;
  };
  await runJob(recogniser, {
    mode: "file",
    tracks: [{ source: "F", settledMs: 0, read }],
    languages: ["en"],
    vocabulary: [],
    speakers: { known: [], firstVoiceId: 1 },
    signal,
    onSettled: (_source, _settledMs, segments) => {
      for (const segment of segments) if (!segment.failed) text += ` ${segment.text}`;
    },
  });
  return text;
}

/** Has the model transcribe the bundled sample, and gives the time that this takes once it is warm. */
export async function prove(name: string, spec: EngineSpec, signal = new AbortController().signal): Promise<number> {
  const recogniser = new Recogniser(spec);
  try {
    const heard: string[] = (await transcribeSample(recogniser, signal)).toLowerCase().match(/\p{L}+/gu) ?? [];
    const right = SAMPLE_WORDS.filter((word) => heard.includes(word));
    // A model tuned for another language may have lost its English, so it only has to write something.
    const isEnough = /^(whisper|parakeet)[\w-]*$/.test(name)
      ? right.length > SAMPLE_WORDS.length / 2
      : heard.length > 0;
    if (!isEnough) throw new Error("it got the test sentence wrong");
    const began = performance.now();
    await transcribeSample(recogniser, signal);
    return performance.now() - began;
  } catch (error) {
    signal.throwIfAborted();
    throw new Refusal("invalid_arguments", `${name} does not work on this machine: ${(error as Error).message}.`);
  } finally {
    await recogniser.close();
  }
}

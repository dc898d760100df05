import { setTimeout as sleep } from "node:timers/promises";
import { ProductError } from "../contract/errors.ts";
import { log } from "../platform/log.ts";
import { isSamePassage, type Passage } from "./child/protocol.ts";
import { Crash, type Recogniser } from "./recogniser.ts";
import { runJob } from "./run-job.ts";
import type { SpeakerModelFiles } from "./speakers/models.ts";
import type { TranscriptionJob } from "./transcription.ts";

/** Counts crashes in a row between which nothing was settled. */
const MOST_CRASHES = 7;
const FIRST_DELAY_MS = 50;
/** A passage is given up when it has been the only thing under way in this many crashes. */
const MOST_STRIKES = 2;

/** Sees a job through, in as many child processes as it takes. Each one starts from what is settled. */
export async function supervise(
  job: TranscriptionJob,
  recogniser: () => Recogniser,
  speakerFiles?: SpeakerModelFiles,
): Promise<void> {
  const settledMs = new Map(job.tracks.map((track) => [track.source, track.settledMs]));
  let { firstVoiceId } = job.speakers;
  let crashes = 0;
  let suspect: Passage | undefined;
  let strikes: Passage[] = [];

  const onSettled: TranscriptionJob["onSettled"] = (source, untilMs, segments) => {
    job.onSettled(source, untilMs, segments);
    settledMs.set(source, untilMs);
    crashes = 0;
    strikes = strikes.filter((passage) => passage.source !== source || passage.endMs > untilMs);
    for (const { voice } of segments) if (voice) firstVoiceId = Math.max(firstVoiceId, voice.id + 1);
  };
  const onAttempt = (passage: Passage) => {
    suspect = passage;
  };

  for (;;) {
    const tracks = job.tracks.map((track) => ({
      source: track.source,
      settledMs: settledMs.get(track.source) ?? 0,
      read: track.read.bind(track),
    }));
    const hopeless = strikes.filter(
      (one) => strikes.filter((other) => isSamePassage(one, other)).length >= MOST_STRIKES,
    );
    const rest = { ...job, tracks, onSettled, speakers: { ...job.speakers, firstVoiceId } };
    try {
      return await runJob(recogniser(), rest, { speakerFiles, hopeless, onAttempt });
    } catch (error) {
      job.signal.throwIfAborted();
      if (!(error instanceof Crash)) throw error;
      log("recogniser crashed", { inARow: ++crashes });
      for (const { source } of tracks) job.onUnconfirmed?.(source, undefined);
      if (suspect) strikes.push(suspect);
      suspect = undefined;
      if (crashes >= MOST_CRASHES) {
        const remedy = "Choose another model with `parrotscribe models use`, or remove and download this one again.";
        throw new ProductError("internal", `Speech recognition keeps failing: ${error.message}. ${remedy}`);
      }
      await sleep(FIRST_DELAY_MS * 2 ** crashes, undefined, { signal: job.signal });
    }
  }
}

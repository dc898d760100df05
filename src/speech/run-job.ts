import { SAMPLES_PER_MS } from "../contract/audio.ts";
import type { JobPlan, JobReport, Passage } from "./child/protocol.ts";
import type { Recogniser } from "./recogniser.ts";
import type { Track, TranscriptionJob } from "./transcription.ts";

/** How much audio that is not settled the child may hold. A file needs enough to fill every lane's batch. */
const READ_AHEAD_MS = { live: 180_000, file: 600_000 };

export interface RunExtras extends Partial<Pick<JobPlan, "speakerFiles" | "hopeless">> {
  onAttempt?(passage: Passage): void;
}

/** Runs a job in one child process. Rejects with `Crash` if that ends first. */
export async function runJob(recogniser: Recogniser, job: TranscriptionJob, extras: RunExtras = {}): Promise<void> {
  job.signal.throwIfAborted();
  const settledMs = new Map(job.tracks.map((track) => [track.source, track.settledMs]));
  const waitingFeeds = new Map<string, () => void>();
  const over = new AbortController();
  let finish = () => {};
  let fail = (_error: unknown) => {};
  const outcome = new Promise<void>((resolve, reject) => {
    [finish, fail] = [resolve, reject];
  });

  function pass(report: JobReport): void {
    if (report.type === "settled") {
      job.onSettled(report.source, report.settledMs, report.segments);
      settledMs.set(report.source, report.settledMs);
      waitingFeeds.get(report.source)?.();
    } else if (report.type === "unconfirmed") job.onUnconfirmed?.(report.source, report.segment);
    else if (report.type === "heard") job.onHeard?.(report.source, report.heard);
    else if (report.type === "attempt") extras.onAttempt?.(report.passage);
    else finish();
  }

  const jobId = recogniser.addJob((report) => {
    try {
      if (!job.signal.aborted) pass(report);
    } catch (error) {
      // Nothing later may be stored, or the words that were not would be passed over.
      recogniser.dropJob(jobId);
      fail(error);
    }
  });

  async function feed(track: Track): Promise<void> {
    const { source } = track;
    let sentMs = track.settledMs;
    for await (const pcm of track.read(sentMs, over.signal)) {
      recogniser.send({ type: "audio", jobId, source, pcm });
      sentMs += pcm.length / SAMPLES_PER_MS;
      while (!over.signal.aborted && sentMs - (settledMs.get(source) ?? 0) > READ_AHEAD_MS[job.mode]) {
        await new Promise<void>((resolve) => waitingFeeds.set(source, resolve));
      }
      if (over.signal.aborted) return;
    }
    recogniser.send({ type: "end", jobId, source });
  }

  const { mode, languages, vocabulary, speakers } = job;
  const { speakerFiles, hopeless = [] } = extras;
  const tracks = job.tracks.map(({ source, settledMs }) => ({ source, fromMs: settledMs }));
  const plan = {
    mode,
    languages,
    vocabulary,
    speakers,
    speakerFiles,
    hopeless,
    tracks,
    wantsDrafts: !!job.onUnconfirmed,
  };
  recogniser.send({ type: "start", jobId, plan });
  job.signal.addEventListener("abort", () => fail(job.signal.reason), { signal: over.signal });
  void recogniser.ended.then(fail);
  for (const track of job.tracks) feed(track).catch(fail);
  try {
    await outcome;
  } finally {
    over.abort();
    recogniser.dropJob(jobId);
    for (const wake of waitingFeeds.values()) wake();
  }
}

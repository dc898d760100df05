import { setMaxListeners } from "node:events";
import type { OnnxSession } from "../onnx/session.ts";
import type { SpeakerModels } from "../speakers/models.ts";
import { SpeakerTracker } from "../speakers/tracker.ts";
import { PassageReader } from "./passage-reader.ts";
import type { JobCommand, JobPlan, JobReport } from "./protocol.ts";
import type { Scheduler } from "./scheduler.ts";
import { type Draft, TrackListener } from "./track-listener.ts";
import { VoiceDetector } from "./voice-detector.ts";

export interface Workshop {
  scheduler: Scheduler;
  silero: OnnxSession;
  speakerModels?: SpeakerModels;
}

interface TrackState {
  track: TrackListener;
  settledMs: number;
  shownDraft?: Draft;
}

/** Each settling is a write to the library, so silence is settled only this often. */
const SETTLE_SILENCE_MS = 5000;
/** Keeps the reported backlog above zero until every passage is settled. */
const LEAST_WAITING_MS = 100;

/** One transcription inside the child process: it settles its tracks' passages in order, and reports. */
export class Job {
  private readonly states: TrackState[];
  private readonly stopped = new AbortController();

  constructor(
    private readonly plan: JobPlan,
    { scheduler, silero, speakerModels }: Workshop,
    private readonly report: (report: JobReport) => Promise<void>,
  ) {
    setMaxListeners(0, this.stopped.signal);
    const around = {
      mode: plan.mode,
      reader: new PassageReader(scheduler, plan, (passage) => report({ type: "attempt", passage })),
      speakers: speakerModels && new SpeakerTracker(speakerModels, plan.speakers),
      signal: this.stopped.signal,
      onChange: () => this.update(),
    };
    this.states = plan.tracks.map(({ source, fromMs }) => ({
      track: new TrackListener(source, fromMs, new VoiceDetector(silero), around),
      settledMs: fromMs,
    }));
    this.update();
  }

  async obey(command: JobCommand): Promise<void> {
    if (command.type === "cancel") this.stopped.abort();
    if (command.type !== "audio" && command.type !== "end") return;
    const state = this.states.find(({ track }) => track.source === command.source);
    await state?.track.hear(command.type === "audio" ? command.pcm : undefined);
  }

  private update(): void {
    if (this.stopped.signal.aborted) return;
    for (let next = this.nextToSettle(); next; next = this.nextToSettle()) this.settlePassage(next);
    for (const state of this.states) this.reportProgress(state);
    if (this.states.some(({ track }) => !track.hasEnded || track.finished.length > 0)) return;
    this.stopped.abort();
    void this.report({ type: "done" });
  }

  /** Passages settle in the order in which they began, but a recording does not wait for one that goes on. */
  private nextToSettle(): TrackState | undefined {
    const [first] = this.states
      .filter(({ track }) => track.finished.length > 0 || (this.plan.mode === "file" && !track.hasEnded))
      .sort((a, b) => a.track.frontierMs - b.track.frontierMs);
    return first?.track.finished[0]?.lines ? first : undefined;
  }

  private settlePassage(state: TrackState): void {
    const { source, finished } = state.track;
    const [{ lines = [], endMs }] = finished.splice(0, 1);
    const segments = lines
      .filter((line) => line.text)
      .map(({ voice, finality: _, ...line }) => ({ ...line, source, voice: voice?.() }));
    state.settledMs = endMs;
    void this.report({ type: "settled", source, settledMs: endMs, segments });
  }

  private reportProgress(state: TrackState): void {
    const { source, frontierMs, hasEnded, finished, draft, heardMs, isSpeaking } = state.track;
    if (frontierMs - state.settledMs >= (hasEnded && finished.length === 0 ? 1 : SETTLE_SILENCE_MS)) {
      state.settledMs = frontierMs;
      void this.report({ type: "settled", source, settledMs: frontierMs, segments: [] });
    }
    const current = draft && draft.startMs >= frontierMs ? draft : undefined;
    if (current !== state.shownDraft) {
      state.shownDraft = current;
      void this.report({ type: "unconfirmed", source, segment: current && { ...current, source } });
    }
    const waitingMs = finished.length > 0 ? Math.max(LEAST_WAITING_MS, heardMs - finished[0].cutAtMs) : 0;
    void this.report({ type: "heard", source, heard: { heardMs, speaking: isSpeaking, waitingMs } });
  }
}

import { SAMPLES_PER_MS, type Source } from "../../contract/audio.ts";
import { appendSamples, toFloat } from "../samples.ts";
import type { PassageListener } from "../speakers/passage.ts";
import type { SpeakerTracker } from "../speakers/tracker.ts";
import type { Line, PassageReader, Utterance } from "./passage-reader.ts";
import { pacing, Segmenter, type Stretch } from "./segmenter.ts";
import { FRAME_SAMPLES, type VoiceDetector } from "./voice-detector.ts";

export interface Surroundings {
  mode: "live" | "file";
  reader: PassageReader;
  speakers?: SpeakerTracker;
  signal: AbortSignal;
  /** Called whenever a public field of a track has changed. */
  onChange(): void;
}

export type Draft = Pick<Line, "startMs" | "endMs" | "text">;

export interface FinishedPassage extends Stretch {
  /** When it was cut and began to wait. A monologue is cut at its best pause, which may lie seconds before that. */
  cutAtMs: number;
  /** Absent until it is recognised. */
  lines?: Line[];
}

const MOST_FRAMES_AT_ONCE = 512;
/** Audio that arrives in larger pieces than this is a backlog, for which nothing is decoded ahead. */
const KEEPING_UP_SAMPLES = 1000 * SAMPLES_PER_MS;
const DRAFT_EVERY_MS = 1000;
/** Drafts take at most one part in this many of a core's time. */
const DRAFT_THRIFT = 5;

/** Follows one source: finds its passages, and has each recognised as early as it can be. */
export class TrackListener {
  /** In order. The job takes them from the front. */
  readonly finished: FinishedPassage[] = [];
  /** The latest text of a passage that is not settled. */
  draft?: Draft;
  heardMs: number;
  hasEnded = false;

  private readonly segmenter: Segmenter;
  private readonly inbox: Int16Array[] = [];
  private inboxSamples = 0;
  private isInboxClosed = false;
  private isListening = false;
  /** Starts at `audioMs`. After `heardMs` it holds less than a frame. */
  private audio: Float32Array = new Float32Array();
  private audioMs: number;
  private voices?: { startMs: number; listener?: PassageListener };
  /** Begun when a pause began, in case that pause proves to be the end. */
  private early?: { stretch: Stretch; lines: Promise<Line[]>; cancel: AbortController };
  private drafting?: AbortController;
  private nextDraftMs = 0;

  constructor(
    readonly source: Source,
    fromMs: number,
    private readonly detector: VoiceDetector,
    private readonly around: Surroundings,
  ) {
    this.segmenter = new Segmenter(fromMs, pacing[around.mode]);
    this.audioMs = this.heardMs = fromMs;
  }

  get isSpeaking(): boolean {
    return this.segmenter.open !== undefined;
  }

  /** No speech before this is still to be taken from `finished`. */
  get frontierMs(): number {
    return this.finished[0]?.startMs ?? (this.hasEnded ? this.heardMs : this.segmenter.startMs);
  }

  /** Takes the next audio, or nothing at the end of the track. */
  async hear(pcm?: Int16Array): Promise<void> {
    if (pcm) this.inboxSamples += this.inbox[this.inbox.push(pcm) - 1].length;
    else this.isInboxClosed = true;
    if (this.isListening) return;
    this.isListening = true;
    while (this.inbox.length > 0 && !this.around.signal.aborted) await this.listen();
    if (this.isInboxClosed) this.end();
    this.isListening = false;
  }

  private async listen(): Promise<void> {
    const isKeepingUp = this.around.mode === "live" && this.inboxSamples <= KEEPING_UP_SAMPLES;
    this.audio = this.audio.subarray(this.offsetOf(this.segmenter.startMs));
    this.audioMs = this.segmenter.startMs;
    for (let taken = 0; this.inbox.length > 0 && taken < MOST_FRAMES_AT_ONCE * FRAME_SAMPLES; ) {
      const pcm = this.inbox.shift() as Int16Array;
      this.audio = appendSamples(this.audio, toFloat(pcm));
      taken += pcm.length;
      this.inboxSamples -= pcm.length;
    }

    const unheard = this.audio.subarray(this.offsetOf(this.heardMs));
    const whole = unheard.subarray(0, unheard.length - (unheard.length % FRAME_SAMPLES));
    if (whole.length === 0) return;
    for (const frame of await this.detector.hear(whole)) this.finish(this.segmenter.push(frame));
    this.heardMs += whole.length / SAMPLES_PER_MS;
    if (isKeepingUp && this.inbox.length === 0 && !this.isInboxClosed) this.workAhead();
    this.around.onChange();
  }

  private end(): void {
    this.finish(this.segmenter.flush());
    this.heardMs = this.audioMs + Math.floor(this.audio.length / SAMPLES_PER_MS);
    this.hasEnded = true;
    this.around.onChange();
  }

  private finish(stretch: Stretch | undefined): void {
    if (!stretch) return;
    this.drafting?.abort();
    const passage: FinishedPassage = { ...stretch, cutAtMs: this.segmenter.heardMs };
    this.finished.push(passage);
    const lines = this.earlyLines(stretch) ?? this.around.reader.read(this.utterance(stretch), this.around.signal);
    this.early = undefined;
    void lines.then((result) => {
      passage.lines = result;
      this.around.onChange();
    });
  }

  /** Gives the early reading if it is of this very stretch, and otherwise cancels it. */
  private earlyLines({ startMs, endMs }: Stretch): Promise<Line[]> | undefined {
    if (this.early?.stretch.startMs === startMs && this.early.stretch.endMs === endMs) return this.early.lines;
    this.early?.cancel.abort();
    this.early = undefined;
    return undefined;
  }

  private workAhead(): void {
    const { open, isPausing } = this.segmenter;
    if (!open || this.earlyLines(open) || this.finished.length > 1) return;
    const utterance = this.utterance(open);
    if (isPausing) {
      void this.readEarly(utterance);
      return;
    }
    void utterance.listener?.hear(utterance.samples);
    const dueMs = Math.max(this.nextDraftMs, open.startMs + DRAFT_EVERY_MS);
    if (!this.drafting && open.endMs >= dueMs) void this.redraft(utterance);
  }

  private async readEarly(utterance: Utterance): Promise<void> {
    this.drafting?.abort();
    const cancel = new AbortController();
    this.early = { stretch: utterance, cancel, lines: this.around.reader.read(utterance, cancel.signal, true) };
    const lines = (await this.early.lines).filter((line) => line.text && !line.failed);
    if (cancel.signal.aborted) return;
    this.showDraft(utterance, lines.map((line) => line.text).join(" "));
    this.finish(this.segmenter.markSentenceEnd(utterance.endMs, lines.at(-1)?.finality ?? 0));
  }

  private async redraft(utterance: Utterance): Promise<void> {
    this.drafting = new AbortController();
    const began = performance.now();
    const text = await this.around.reader.draft(utterance, this.drafting.signal);
    this.nextDraftMs = utterance.endMs + Math.max(DRAFT_EVERY_MS, DRAFT_THRIFT * (performance.now() - began));
    if (!this.drafting.signal.aborted) this.showDraft(utterance, text);
    this.drafting = undefined;
  }

  private showDraft({ startMs, endMs }: Stretch, text: string): void {
    if (text) this.draft = { startMs, endMs, text };
    this.around.onChange();
  }

  private utterance(stretch: Stretch): Utterance {
    const { startMs, endMs } = stretch;
    if (this.voices?.startMs !== startMs) {
      this.voices = { startMs, listener: this.around.speakers?.passage(this.source, startMs) };
    }
    const samples = this.audio.subarray(this.offsetOf(startMs), this.offsetOf(endMs));
    return { ...stretch, source: this.source, samples, listener: this.voices.listener };
  }

  private offsetOf(ms: number): number {
    return (ms - this.audioMs) * SAMPLES_PER_MS;
  }
}

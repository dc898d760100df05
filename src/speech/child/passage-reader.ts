import { SAMPLES_PER_MS, type Source } from "../../contract/audio.ts";
import { systemLanguage } from "../models/catalogue.ts";
import { atUsualLevel } from "../samples.ts";
import type { PassageListener, Turn } from "../speakers/passage.ts";
import type { Span } from "../speakers/span.ts";
import { isSpeech } from "./is-speech.ts";
import { CONVINCING_MS, LanguageMemory } from "./language-memory.ts";
import { mayOmitWords, quietestMs, restoresWords } from "./omissions.ts";
import { isSamePassage, type JobPlan, type Passage } from "./protocol.ts";
import { type Scheduler, type Ticket, urgency } from "./scheduler.ts";
import type { Stretch } from "./segmenter.ts";
import { Vocabulary } from "./vocabulary.ts";

const SENTENCE_END = /(?<!\.)[.?!。？！؟।]["”»]?$/;
const FAILURE_MARK = "[This passage could not be transcribed.]";

export interface Utterance extends Stretch {
  source: Source;
  samples: Float32Array;
  listener?: PassageListener;
}

/** One speaker's words. */
export interface Line extends Span, Partial<Pick<Turn, "voice">> {
  text: string;
  failed?: true;
  /** The chance that it ends a sentence. */
  finality?: number;
}

type Words = Pick<Line, "text" | "finality">;

function partOf(whole: Utterance, startMs: number, endMs: number): Utterance {
  const samples = whole.samples.subarray(...[startMs, endMs].map((ms) => (ms - whole.startMs) * SAMPLES_PER_MS));
  return { ...whole, startMs, endMs, samples, speechMs: (whole.speechMs * samples.length) / whole.samples.length };
}

/** Turns one job's passages into lines. */
export class PassageReader {
  private readonly languages: LanguageMemory;
  private readonly vocabulary: Vocabulary;
  /** The first passage that shows the language. Short ones would overtake it in another lane, and guess. */
  private firstConvincing?: Promise<unknown>;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly plan: JobPlan,
    private readonly announce: (passage: Passage) => Promise<void>,
  ) {
    this.languages = new LanguageMemory(plan.languages, [systemLanguage, "en"]);
    this.vocabulary = new Vocabulary(plan.vocabulary);
  }

  /** Text for a passage that is still growing, or nothing if the engine was needed for something else. */
  async draft(utterance: Utterance, signal: AbortSignal): Promise<string> {
    if (!this.plan.wantsDrafts || this.isHopeless(utterance)) return "";
    return this.words(utterance, this.ticket(utterance, urgency.draft, signal)).then(
      ({ text }) => text,
      () => "",
    );
  }

  /**
   * Never rejects: what cannot be recognised gives a line that says so. With `inHaste` it does not wait to learn
   * where the speaker changes, and decodes again if there is such a place.
   */
  async read(utterance: Utterance, signal: AbortSignal, inHaste = false): Promise<Line[]> {
    const { startMs, endMs, samples, listener } = utterance;
    if (this.isHopeless(utterance)) return [{ startMs, endMs, text: FAILURE_MARK, failed: true }];
    const ticket = this.ticket(utterance, urgency[this.plan.mode], signal);
    const turnsFound = listener && this.scheduler.run(ticket, () => listener.turns(samples)).catch(() => undefined);
    const whole = inHaste ? this.line(utterance, utterance, ticket) : undefined;
    const turns = await turnsFound;
    if (turns && turns.length > 1) {
      return Promise.all(turns.map(async (turn) => ({ ...turn, ...(await this.line(utterance, turn, ticket)) })));
    }
    return [{ voice: turns?.[0].voice, ...(await (whole ?? this.line(utterance, utterance, ticket))) }];
  }

  private async line(whole: Utterance, { startMs, endMs }: Span, ticket: Ticket): Promise<Line> {
    try {
      return { startMs, endMs, ...(await this.allWords(partOf(whole, startMs, endMs), ticket)) };
    } catch {
      return { startMs, endMs, text: FAILURE_MARK, failed: true };
    }
  }

  /** Where words seem to be missing, it also tries the passage in two halves. */
  private async allWords(utterance: Utterance, ticket: Ticket): Promise<Words> {
    const { seemsShort, ...whole } = await this.words(utterance, ticket);
    if (!seemsShort) return whole;
    const { startMs, endMs, samples } = utterance;
    const cutMs = startMs + quietestMs(samples);
    const halves = [partOf(utterance, startMs, cutMs), partOf(utterance, cutMs, endMs)];
    const [first, second] = await Promise.all(halves.map((half) => this.allWords(half, ticket)));
    const text = `${first.text} ${second.text}`.trim();
    return restoresWords(whole.text, text) ? { ...second, text } : whole;
  }

  private async words({ source, startMs, samples, speechMs }: Utterance, ticket: Ticket) {
    const isConvincing = speechMs >= CONVINCING_MS;
    if (!isConvincing) await this.firstConvincing;
    const recognising = this.scheduler.recognise(ticket, {
      samples: atUsualLevel(samples),
      vocabulary: this.plan.vocabulary,
      chooseLanguage: (chances) => this.languages.choose(source + startMs, speechMs, chances),
    });
    if (isConvincing) this.firstConvincing ??= recognising.catch(() => {});
    const recognition = await recognising;
    const text = isSpeech(recognition, speechMs) ? this.vocabulary.respell(recognition.text.trim()) : "";
    const finality = SENTENCE_END.test(text) ? (recognition.lastChance ?? 1) : 0;
    return { text, finality, seemsShort: mayOmitWords(recognition, speechMs) };
  }

  private ticket({ source, startMs, endMs }: Utterance, urgency: number, signal: AbortSignal): Ticket {
    return { urgency, startMs, signal, announce: () => this.announce({ source, startMs, endMs }) };
  }

  private isHopeless(utterance: Utterance): boolean {
    return this.plan.hopeless.some((passage) => isSamePassage(passage, utterance));
  }
}

/** Speech of this length is believed fully. Less counts for less, so that a short "yes" follows the meeting. */
export const CONVINCING_MS = 3000;
const REMEMBERED_PASSAGES = 40;
/** What each language starts with, in milliseconds of speech. */
const HEAD_START_MS = { familiar: 1000, other: 100 };
/** However long one language has been spoken, another keeps this share, so that a clear sentence can switch. */
const LEAST_SHARE = 0.03;

/** Whisper's codes that differ from ISO 639-1. */
const modelCodes: Record<string, string> = { nb: "no", jv: "jw", fil: "tl" };

/** Chooses each passage's language from what the model hears in it and what was spoken before. */
export class LanguageMemory {
  private readonly passages = new Map<string, { language: string; speechMs: number }>();
  private readonly allowed: string[];

  /** An empty `allowed` allows any. `familiar` languages are the first guess. */
  constructor(
    allowed: string[],
    private readonly familiar: string[],
  ) {
    this.allowed = allowed.flatMap((code) => [code, modelCodes[code] ?? code]);
  }

  /** Choosing again for the same `passageKey` replaces what was learnt from it. */
  choose(passageKey: string, speechMs: number, chances: Map<string, number>): string {
    this.passages.delete(passageKey);
    const spokenMs = new Map<string, number>();
    let totalMs = 0;
    for (const { language, speechMs } of this.passages.values()) {
      spokenMs.set(language, (spokenMs.get(language) ?? 0) + speechMs);
      totalMs += speechMs;
    }
    const belief = Math.min(1, speechMs / CONVINCING_MS);
    const score = (code: string) => {
      const headStartMs = this.familiar.includes(code) ? HEAD_START_MS.familiar : HEAD_START_MS.other;
      return (chances.get(code) ?? 0) ** belief * (headStartMs + LEAST_SHARE * totalMs + (spokenMs.get(code) ?? 0));
    };
    const listed = this.allowed.filter((code) => chances.has(code));
    const candidates = listed.length > 0 ? listed : [...chances.keys()];
    const language = candidates.reduce((best, code) => (score(code) > score(best) ? code : best));
    this.passages.set(passageKey, { language, speechMs: speechMs * belief });
    if (this.passages.size > REMEMBERED_PASSAGES) this.passages.delete([...this.passages.keys()][0]);
    return language;
  }
}

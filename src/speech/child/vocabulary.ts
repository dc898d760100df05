/** Shorter terms resemble ordinary words too often to replace anything but a name. */
const DISTINCT_LETTERS = 7;
const MOST_WORDS = 6;

function lettersOf(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=\p{Script=Latin})\p{M}+|[^\p{L}\p{M}\p{N}]/gu, "");
}

/** Equal for spellings of one sound, such as Marc and Mark, or Sofia and Sophia. */
function soundOf(letters: string): string {
  return letters
    .replaceAll("ph", "f")
    .replace(/qu|kw/g, "kv")
    .replace(/c(?=[eiy])|z/g, "s")
    .replace(/ck|ch(?=[lr])|c(?!h)|q/g, "k")
    .replaceAll("x", "ks")
    .replace(/(?<=[aeiou])h(?![aeiou])/g, "")
    .replace(/y|ee/g, "i")
    .replaceAll("oo", "u")
    .replace(/(\p{L})\1+/gu, "$1");
}

/** Also equal when vowels or voicing were misheard, as in Kubernetes and Cooper Netties. */
function outlineOf(sound: string): string {
  const voiceless: Record<string, string> = { b: "p", d: "t", g: "k", v: "f" };
  return sound.replace(/[aeiou]+/g, "a").replace(/[bdgv]/g, (letter) => voiceless[letter]);
}

/** Respells what any model wrote, where it sounds like one of the owner's terms. */
export class Vocabulary {
  private readonly terms: Set<string>;
  private readonly bySound = new Map<string, string>();
  private readonly byOutline = new Map<string, string>();

  constructor(terms: string[]) {
    this.terms = new Set(terms);
    for (const term of terms.toReversed()) {
      const letters = lettersOf(term);
      this.bySound.set(soundOf(letters), term);
      if (letters.length > DISTINCT_LETTERS) this.byOutline.set(outlineOf(soundOf(letters)), term);
    }
  }

  respell(text: string): string {
    if (this.terms.size === 0) return text;
    const words = [...text.matchAll(/[\p{L}\p{M}\p{N}]+/gu)].map(({ 0: word, index }) => [index, index + word.length]);
    let result = "";
    let copied = 0;
    for (const [first, [start]] of words.entries()) {
      if (start < copied) continue;
      const startsSentence = /(^|[.?!])\P{L}*$/u.test(text.slice(Math.max(0, start - 4), start));
      for (const [, end] of words.slice(first, first + MOST_WORDS).reverse()) {
        const term = this.termFor(text.slice(start, end), startsSentence);
        if (!term || text.startsWith(term, start)) continue;
        result += text.slice(copied, start) + term;
        copied = end;
        break;
      }
    }
    return result + text.slice(copied);
  }

  private termFor(heard: string, startsSentence: boolean): string | undefined {
    if (this.terms.has(heard) || /[,;:?!'’]|\. /.test(heard)) return undefined;
    const letters = lettersOf(heard);
    const sound = soundOf(letters);
    // Models capitalise what they take for a name.
    const isName = /\p{Lu}/u.test(startsSentence ? heard.slice(1) : heard) && letters.length > 2;
    const alike = isName || letters.length >= DISTINCT_LETTERS ? this.bySound.get(sound) : undefined;
    // A loose match must not take ordinary words, as "keep our notes" for Kubernetes.
    const isCapitalised = heard.split(" ").every((word) => /^\p{Lu}/u.test(word));
    return alike ?? (isCapitalised ? this.byOutline.get(outlineOf(sound)) : undefined);
  }
}

import { limits } from "../../contract/limits.ts";
import { type Cue, tally } from "./cue.ts";

const MAX_NAME_WORDS = 6;
const PARTICLES =
  /^(van|von|der|den|de|del|della|da|di|do|dos|du|la|le|el|al|bin|ibn|af|zu|y|of|and|\p{Ll}{1,3}['’-]?\p{Lu}.*)$/u;
/** Words that people say or write before a colon. */
const LEAD_INS =
  /^(so|ok(ay)?|yes|no|yeah|well|now|look|listen|first|second|third|next|last|finally|again|also|note|notes|remember|reminder|question|answer|example|warning|important|update|agenda|summary|subject|title|date|time|topic|attendees|participants|step|option|item|part|chapter|rule|tip|todo|problem|result|ps)\b\W*\d*$/i;

/** Whether the text is shaped like a name, such as "Ana de Sá", "Room 4 (8)" or "Sydney Smith (she/her)". */
export function looksLikeName(text: string): boolean {
  if (text.length > limits.nameChars) return false;
  const bare = text.replace(/\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\]/g, " ").trim();
  const words = bare.split(/ +/);
  if (/^\+?\d[\d *#-]{6,}$/.test(bare)) return true;
  if (!/\p{L}/u.test(bare) || words.length > MAX_NAME_WORDS || LEAD_INS.test(bare)) return false;
  if (/[!?…。、，;"“”{}=]|,$/u.test(bare) || /\p{Ll}{3}\.( |$)/u.test(bare.replace("Prof.", ""))) return false;
  return words.every((word) => !/^\p{Ll}/u.test(word) || PARTICLES.test(word));
}

/** People also call themselves "jsmith" or "ana's phone", which only their recurring tells from speech. */
function couldBeName(text: string, uses: number): boolean {
  const words = text.split(" ").length;
  const mostWords = uses > 1 ? MAX_NAME_WORDS : /^\p{Lu}/u.test(text) ? 1 : 2;
  return looksLikeName(text) || (!LEAD_INS.test(text) && words <= mostWords);
}

const LABEL = new RegExp(`^(?:>>|-)? ?(?:\\[([^\\]]{1,100})\\]|(.{1,${limits.nameChars}}?)) ?(?::(?: |$)|： ?)`, "u");

export function labelOf(text: string): { name: string; rest: string } | undefined {
  const match = LABEL.exec(text);
  return match ? { name: (match[1] ?? match[2]).trim(), rest: text.slice(match[0].length) } : undefined;
}

/**
 * Takes the speakers out of cues written as `Name: text`. The whole file decides what is a name, since speech has
 * colons too. With `unlabelled` "unknown", a file that names nearly every cue means nobody by one that it does not.
 */
export function takeLabels(cues: Cue[], unlabelled: "unknown" | "same speaker"): Cue[] {
  if (cues.some((cue) => cue.speaker)) return cues;
  const labels = cues.map((cue) => labelOf(cue.text));
  const uses = tally(labels.flatMap((label) => label?.name ?? []));
  const cuesOf = (names: string[]): number => names.reduce((sum, name) => sum + (uses.get(name) as number), 0);

  let names = [...uses.keys()].filter((name) => couldBeName(name, uses.get(name) as number));
  const isMostlyLabelled = cuesOf(names) > cues.length / 2;
  if (!isMostlyLabelled) {
    // Subtitles and typed notes name a speaker only when the turn changes.
    names = names.filter(looksLikeName);
    const isConversation = names.length > 1 && cuesOf(names) > names.length;
    if (!isConversation)
      names = names.filter((name) => /^\p{Lu}{2}[^\p{Ll}]*$/u.test(name) && name === labels[0]?.name);
  }

  const accepted = new Set(names);
  let speaker: string | undefined;
  return cues.map((cue, index) => {
    const label = labels[index];
    if (label && accepted.has(label.name)) {
      speaker = label.name;
      return { ...cue, speaker, text: label.rest };
    }
    return isMostlyLabelled && unlabelled === "unknown" ? cue : { ...cue, speaker };
  });
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SAMPLE_RATE_HZ, SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { dataPath, ffmpeg } from "../../test/support/programs.ts";

export interface MeetingOptions {
  seed: number;
  /** How many voices to draw, or their ids in `speech/en`. */
  speakers: number | string[];
  /** Narrows what they may say. */
  only?: (utterance: Utterance) => boolean;
  /** Utterances repeat to fill this time. Without it, the meeting ends when a voice has nothing new to say. */
  seconds?: number;
  /** The range of the gap between turns. */
  pauseMs?: [number, number];
  /** The share of turns that begin up to a second before the previous one ends. */
  overlapShare?: number;
  /** The share of utterances that are broken into turns of a few words. Their text is then approximate. */
  shortTurnShare?: number;
  /** Each voice is up to this much quieter than the loudest. */
  gainSpreadDb?: number;
  /** Adds room tone this far below the loudest voice. */
  noiseSnrDb?: number;
  /** Gives each voice its own wall reflections. */
  room?: boolean;
}

/** Word times are estimates: the corpus has none, so words are spread over the sound by their length. */
export interface Word {
  speaker: string;
  startMs: number;
  endMs: number;
  text: string;
}

export interface Meeting {
  samples: Int16Array;
  speakers: string[];
  turns: Word[];
  words: Word[];
  /** Only these speakers, on the same time line: one side of a call. */
  side(speakers: string[]): Int16Array;
}

export interface Utterance {
  file: string;
  speaker: string;
  chapter: string;
  text: string;
}

interface Clip {
  samples: Int16Array;
  words: Word[];
}

const FRAME_MS = 20;
const SPEECH_RMS = 2000;
const decoded = new Map<string, Int16Array>();

/** Mulberry32: numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<T>(items: T[], random: () => number): T[] {
  const keyed = items.map((item) => ({ item, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

export function readUtterances(): Utterance[] {
  const rows = readFileSync(dataPath("speech", "en", "index.tsv"), "utf8")
    .trim()
    .split("\n")
    .slice(1);
  return rows.map((row) => {
    const [file, speaker, text] = row.split("\t");
    return { file: join("speech", "en", file), speaker, chapter: file.split("-")[1], text };
  });
}

/** Decodes a file of the shared data, once. */
export function readAudio(file: string): Int16Array {
  let samples = decoded.get(file);
  if (!samples) {
    const bytes = ffmpeg("-i", dataPath(file), "-f", "s16le", "-");
    samples = new Int16Array(new Uint8Array(bytes).buffer);
    decoded.set(file, samples);
  }
  return samples;
}

const rms = (samples: Int16Array) => Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length) || 1;
const between = (samples: Int16Array, fromMs: number, toMs: number) =>
  samples.subarray(fromMs * SAMPLES_PER_MS, toMs * SAMPLES_PER_MS);

/** The utterance without its outer silence, whole or broken at pauses into stretches of one to three seconds. */
function clipsOf({ file, speaker, text }: Utterance, broken: boolean, random: () => number): Clip[] {
  const samples = readAudio(file);
  const levels = Array.from({ length: samples.length / SAMPLES_PER_MS / FRAME_MS }, (_, frame) =>
    rms(between(samples, frame * FRAME_MS, (frame + 1) * FRAME_MS)),
  );
  const sorted = levels.toSorted((a, b) => a - b);
  const floor = Math.max(rms(samples) / 12, 2 * sorted[Math.floor(sorted.length / 20)]);
  const sounding = levels.flatMap((level, frame) => (level > floor ? [frame] : []));
  let letters = 0;
  const frameAt = (letter: number) => sounding[Math.floor((letter / text.length) * (sounding.length - 1))];
  const words = text.split(" ").map((word) => {
    const [first, last] = [frameAt(letters), frameAt(letters + word.length)];
    letters += word.length + 1;
    return { speaker, text: word, startMs: first * FRAME_MS, endMs: last * FRAME_MS };
  });

  const cuts = [Math.max(0, sounding[0] - 5)];
  const end = Math.min(levels.length, sounding[sounding.length - 1] + 6);
  for (let from = cuts[0]; broken && end - from > 200; from = cuts[cuts.length - 1]) {
    const near = from + 40 + Math.floor(random() * 70);
    const choices = levels.slice(near, near + 40);
    cuts.push(near + choices.indexOf(Math.min(...choices)));
  }
  return cuts.map((cut, index) => {
    const [fromMs, toMs] = [cut * FRAME_MS, (cuts[index + 1] ?? end) * FRAME_MS];
    const inside = words.filter(
      (word) => word.startMs + word.endMs >= 2 * fromMs && word.startMs + word.endMs < 2 * toMs,
    );
    return {
      samples: between(samples, fromMs, toMs),
      words: inside.map((word) => ({
        ...word,
        startMs: Math.max(word.startMs, fromMs) - fromMs,
        endMs: Math.min(word.endMs, toMs) - fromMs,
      })),
    };
  });
}

function mixInto(mix: Int16Array, samples: Int16Array, offset: number, gain: number): void {
  for (let i = 0; i < samples.length && offset + i < mix.length; i++) {
    mix[offset + i] = Math.max(-32768, Math.min(32767, Math.round(mix[offset + i] + samples[i] * gain)));
  }
}

/** A meeting made of read speech from `speech/en`. The same options always give the same meeting. */
export function assembleMeeting(options: MeetingOptions): Meeting {
  const { pauseMs = [300, 1200], overlapShare = 0, shortTurnShare = 0, gainSpreadDb = 0 } = options;
  const random = seededRandom(options.seed);
  const utterances = readUtterances().filter(options.only ?? (() => true));
  const speakers = Array.isArray(options.speakers)
    ? options.speakers
    : shuffled([...new Set(utterances.map(({ speaker }) => speaker))], random).slice(0, options.speakers);

  const voices = speakers.map((speaker) => {
    const own = utterances.filter((utterance) => utterance.speaker === speaker);
    const clips = own.flatMap((utterance) => {
      const gain = SPEECH_RMS / rms(readAudio(utterance.file));
      return clipsOf(utterance, random() < shortTurnShare, random).map((clip) => ({ ...clip, gain }));
    });
    const reflections = Array.from({ length: options.room ? 12 : 0 }, (_, order) => ({
      delay: Math.floor((order + 0.3 + random()) * 0.012 * SAMPLE_RATE_HZ),
      gain: (random() - 0.5) * 0.8 * 0.8 ** order,
    }));
    const paths = [{ delay: 0, gain: 1 }, ...reflections];
    const gain = 10 ** ((-random() * gainSpreadDb) / 20);
    return { speaker, clips: shuffled(clips, random).filter((clip) => clip.words.length > 0), paths, gain, used: 0 };
  });

  type Voice = (typeof voices)[number];
  const placed: { voice: Voice; clip: Voice["clips"][number]; startMs: number }[] = [];
  let endMs = 500;
  for (;;) {
    const last = placed.at(-1);
    const others = voices.length > 1 ? voices.filter((voice) => voice !== last?.voice) : voices;
    const silent = others.filter((voice) => voice.used === 0);
    const choices = silent.length > 0 && random() < 0.5 ? silent : others;
    const voice = choices[Math.floor(random() * choices.length)];
    if (options.seconds ? endMs >= options.seconds * 1000 : voice.used === voice.clips.length) break;
    const clip = voice.clips[voice.used++ % voice.clips.length];
    const lengthMs = clip.samples.length / SAMPLES_PER_MS;
    const gapMs =
      last && random() < overlapShare
        ? -random() * Math.min(1000, lengthMs / 2, (endMs - last.startMs) / 2)
        : pauseMs[0] + random() * (pauseMs[1] - pauseMs[0]);
    placed.push({ voice, clip, startMs: Math.round(endMs + gapMs) });
    endMs = Math.round(endMs + gapMs) + lengthMs;
  }

  const side = (included: string[]) => {
    const mix = new Int16Array((endMs + 1000) * SAMPLES_PER_MS);
    for (const { voice, clip, startMs } of placed.filter(({ voice }) => included.includes(voice.speaker))) {
      for (const path of voice.paths) {
        mixInto(mix, clip.samples, startMs * SAMPLES_PER_MS + path.delay, clip.gain * voice.gain * path.gain);
      }
    }
    if (options.noiseSnrDb !== undefined) {
      const noise = readAudio(join("noise", "room-tone.flac"));
      const gain = (SPEECH_RMS / rms(noise)) * 10 ** (-options.noiseSnrDb / 20);
      for (let offset = 0; offset < mix.length; offset += noise.length) mixInto(mix, noise, offset, gain);
    }
    return mix;
  };
  const spoken = placed.map(({ clip, startMs }) =>
    clip.words.map((word) => ({ ...word, startMs: startMs + word.startMs, endMs: startMs + word.endMs })),
  );
  let samples: Int16Array | undefined;
  return {
    get samples() {
      samples ??= side(speakers);
      return samples;
    },
    speakers: speakers.filter((_, index) => voices[index].used > 0),
    turns: spoken.map((words) => ({
      ...words[0],
      endMs: words[words.length - 1].endMs,
      text: words.map((word) => word.text).join(" "),
    })),
    words: spoken.flat(),
    side,
  };
}

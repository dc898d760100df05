import FFT from "fft.js";
import { toPcm } from "../../src/audio/pcm.ts";
import { SAMPLE_RATE_HZ, SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { assembleMeeting, readUtterances, seededRandom, shuffled, type Word } from "../support/meeting.ts";
import { editDistance, normalise } from "../support/wer.ts";

export interface EchoPath {
  delayMs: number;
  /** How much faster the microphone's clock runs than the loudspeaker's. */
  driftPpm: number;
  /** The time in which the room's reverberation falls by 60 dB. */
  reverbMs: number;
  /** The echo's level against the far side's own. */
  levelDb?: number;
  /** Soft clipping in the loudspeaker: 0 is none, and at 1 the loudest peaks lose a quarter. */
  distortion?: number;
}

export interface Call {
  near: Int16Array;
  far: Int16Array;
  nearWords: Word[];
  farWords: Word[];
}

/** Two people in the room and two on the line. Four turns in ten begin before the last one ends. */
export function assembleCall(seed: number, seconds: number): Call {
  const meeting = assembleMeeting({ seed, speakers: 4, seconds, overlapShare: 0.4, noiseSnrDb: 40 });
  const nearSpeakers = meeting.speakers.filter((_, index) => index % 2 === 1);
  // The far side's noise is made apart, or both sides would hold the very same room tone.
  const quiet = assembleMeeting({ seed, speakers: 4, seconds, overlapShare: 0.4 });
  return {
    near: meeting.side(nearSpeakers),
    far: quiet.side(meeting.speakers.filter((speaker) => !nearSpeakers.includes(speaker))),
    nearWords: meeting.words.filter(({ speaker }) => nearSpeakers.includes(speaker)),
    farWords: meeting.words.filter(({ speaker }) => !nearSpeakers.includes(speaker)),
  };
}

/** Both sides talk the whole time, which is the hardest case for keeping the near side. */
export function assembleCrosstalk(seed: number, seconds: number): Call {
  const near = assembleMeeting({ seed, speakers: 3, seconds, noiseSnrDb: 40 });
  const others = [...new Set(readUtterances().map(({ speaker }) => speaker))].filter(
    (id) => !near.speakers.includes(id),
  );
  const far = assembleMeeting({ seed, speakers: shuffled(others, seededRandom(seed)).slice(0, 3), seconds });
  const length = Math.max(near.samples.length, far.samples.length);
  const padded = (samples: Int16Array) => Int16Array.from({ length }, (_, i) => samples[i] ?? 0);
  return { near: padded(near.samples), far: padded(far.samples), nearWords: near.words, farWords: far.words };
}

const power = (samples: ArrayLike<number>) =>
  Array.prototype.reduce.call(samples, (sum, x) => sum + x * x, 0) as number;

/** The direct sound, and a noisy tail with half its energy. */
function roomResponse(reverbMs: number, random: () => number): Float64Array {
  const length = reverbMs * SAMPLES_PER_MS;
  const tail = Float64Array.from({ length }, (_, i) => (i < 32 ? 0 : (random() - 0.5) * 10 ** ((-3 * i) / length)));
  const scale = Math.sqrt(0.5 / power(tail));
  return tail.map((value, i) => (i === 0 ? 1 : value * scale));
}

function convolve(signal: Float64Array, response: Float64Array): Float64Array {
  const size = 2 ** Math.ceil(Math.log2(2 * response.length));
  const fft = new FFT(size);
  const spectrumOf = (samples: Float64Array) => {
    const [padded, spectrum] = [new Float64Array(size), new Float64Array(2 * size)];
    padded.set(samples);
    fft.realTransform(spectrum, padded);
    fft.completeSpectrum(spectrum);
    return spectrum;
  };
  const filter = spectrumOf(response);
  const [result, block] = [new Float64Array(signal.length + size), new Float64Array(2 * size)];
  for (let at = 0; at < signal.length; at += size / 2) {
    const x = spectrumOf(signal.subarray(at, at + size / 2));
    for (let i = 0; i < x.length; i += 2) {
      [x[i], x[i + 1]] = [x[i] * filter[i] - x[i + 1] * filter[i + 1], x[i] * filter[i + 1] + x[i + 1] * filter[i]];
    }
    fft.inverseTransform(block, x);
    for (let i = 0; i < size; i++) result[at + i] += block[2 * i];
  }
  return result.subarray(0, signal.length);
}

/** The signal between its samples, by a windowed sinc. */
function valueAt(signal: Float64Array, place: number): number {
  const whole = Math.floor(place);
  const sine = Math.sin(Math.PI * (place - whole));
  if (sine < 1e-9) return signal[Math.round(place)] ?? 0;
  let sum = 0;
  for (let tap = -15; tap <= 16; tap++) {
    const distance = place - whole - tap;
    const window = (1 - (distance / 16) ** 2) ** 2;
    sum += ((signal[whole + tap] ?? 0) * window * (tap % 2 ? -sine : sine)) / (Math.PI * distance);
  }
  return sum;
}

/** What the microphone hears of the loudspeaker, from -1 to 1. */
export function echoOf(
  far: Int16Array,
  { delayMs, driftPpm, reverbMs, levelDb = -10, distortion = 0 }: EchoPath,
): Float64Array {
  const clean = Float64Array.from(far, (sample) => sample / 32768);
  const drive = distortion / clean.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
  const played = distortion ? clean.map((sample) => Math.tanh(sample * drive)) : clean;
  const heard = convolve(played, roomResponse(reverbMs, seededRandom(delayMs + SAMPLE_RATE_HZ)));
  const gain = 10 ** (levelDb / 20) * Math.sqrt(power(clean) / power(heard));
  return heard.map((_, i) => gain * valueAt(heard, i / (1 + driftPpm / 1e6) - delayMs * SAMPLES_PER_MS));
}

export function withEcho(near: Int16Array, echo: Float64Array): Int16Array {
  return toPcm(Float32Array.from(near, (sample, i) => sample / 32768 + echo[i]));
}

type Spoken = { startMs: number; endMs: number; text: string };

/**
 * Scores what was written for the microphone. A word counts as the far side's when the far side said it within two
 * seconds of its segment, and the near side's words in that time do not account for it.
 */
export function countMistakes({ nearWords, farWords }: Call, segments: Spoken[]) {
  const textOf = (spoken: Spoken[]) => spoken.map(({ text }) => text).join(" ");
  let leakedWords = 0;
  for (const { startMs, endMs, text } of segments) {
    const around = (words: Word[]) =>
      normalise(textOf(words.filter((w) => w.endMs > startMs - 2000 && w.startMs < endMs + 2000)));
    const [near, far] = [around(nearWords), around(farWords)];
    const take = (words: string[], word: string) => words.includes(word) && words.splice(words.indexOf(word), 1);
    leakedWords += normalise(text).filter((word) => !take(near, word) && take(far, word)).length;
  }
  const reference = normalise(textOf(nearWords));
  const errors = editDistance(reference, normalise(textOf(segments)));
  return { leakedWords, farWords: normalise(textOf(farWords)).length, errors, nearWords: reference.length };
}

import { expect, test } from "vitest";
import { seededRandom } from "../../../bench/support/meeting.ts";
import { clusterPieces } from "./clustering.ts";
import { NO_VOICEPRINT, unitLength } from "./voiceprint.ts";

const random = seededRandom(1);
const noise = () => unitLength(Float32Array.from({ length: 192 }, () => random() - 0.5));
const voices = Array.from({ length: 6 }, noise);

/** Two seconds for each entry, as noisy as real voiceprints of that length. */
const piecesOf = (speakers) =>
  speakers.map((speaker, at) => {
    const direction = unitLength(noise().map((value, i) => 0.8 * value + voices[speaker][i]));
    return { startMs: at * 3000, endMs: at * 3000 + 2000, thread: Symbol(), print: { direction, speechMs: 2000 } };
  });
const turnCounts = (found) => found.map(({ turns }) => turns.length);

test("finds how many speak, across many blocks", () => {
  const speakers = Array.from({ length: 900 }, (_, at) => (at < 880 ? at % 4 : 4));
  expect(turnCounts(clusterPieces(piecesOf(speakers)))).toEqual([220, 220, 220, 220, 20]);
});

test("keeps someone who says one thing, and obeys a given count", () => {
  const pieces = piecesOf([0, 1, 0, 1, 2, 0, 1, 0]);
  expect(turnCounts(clusterPieces(pieces))).toEqual([4, 3, 1]);
  expect(clusterPieces(pieces, 2)).toHaveLength(2);
  expect(clusterPieces(pieces, 4)).toHaveLength(4);
  expect(clusterPieces([])).toEqual([]);
});

test("speech that is never heard alone goes to someone who is not speaking already", () => {
  const pieces = piecesOf([0, 1, 0]);
  pieces.push({ startMs: 6500, endMs: 7500, thread: Symbol(), print: NO_VOICEPRINT });
  expect(clusterPieces(pieces)[1].turns.at(-1)).toEqual({ startMs: 6500, endMs: 7500, isGuess: true });
});

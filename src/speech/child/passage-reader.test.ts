import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PassageReader } from "./passage-reader.ts";

const first = "The bear shook his sides and a voice replied,";
const second = "it was a theft to protect a girl he loved.";

/** Eight seconds of sound with a pause around the fifth, read by a model whose answer depends on the clip's length. */
async function read(answers) {
  const samples = new Float32Array(8000 * 16).fill(0.5).fill(0, 4864 * 16, 5120 * 16);
  const scheduler = { recognise: async (_, clip) => answers[Math.round(clip.samples.length / 16_000)] };
  const reader = new PassageReader(scheduler, { mode: "file", languages: [], vocabulary: [], hopeless: [] });
  const utterance = { source: "F", startMs: 0, endMs: 8000, speechMs: 6000, samples };
  return (await reader.read(utterance, new AbortController().signal)).map(({ text }) => text);
}

test("a sentence that the model left out is restored by reading the passage in halves", async () => {
  const halves = { 5: { text: first }, 3: { text: second } };
  expect(await read({ ...halves, 8: { text: first } })).toEqual([`${first} ${second}`]);
  const doubted = { text: `${first} it was a theft to protect`, endChance: 0.05 };
  expect(await read({ ...halves, 3: { text: `${second} Indeed.` }, 8: doubted })).toEqual([
    `${first} ${second} Indeed.`,
  ]);
});

test("a slow speaker keeps the reading that had the whole context", async () => {
  const answers = { 8: { text: `${first} slowly.` }, 5: { text: first }, 3: { text: "Slow Lee." } };
  expect(await read(answers)).toEqual([`${first} slowly.`]);
});

test("numbers in digits are not taken for missing words", async () => {
  const halves = { 5: { text: "We sold twelve hundred and fifty" }, 3: { text: "in twenty twenty for three eighty." } };
  expect(await read({ ...halves, 8: { text: "We sold 1,250 in 2024, 380." } })).toEqual([
    "We sold 1,250 in 2024, 380.",
  ]);
});

test("a passage that cannot be recognised is marked", async () => {
  expect(await read({})).toEqual(["[This passage could not be transcribed.]"]);
});

test("a short passage takes the language of a long one that is still being read", async () => {
  async function recognise(_, { samples, chooseLanguage }) {
    const isLong = samples.length > 48_000;
    if (isLong) await sleep(20);
    const chances = isLong ? { de: 0.99, en: 0.01 } : { de: 0.4, en: 0.6 };
    return { text: `${isLong ? first + second : ""} ${chooseLanguage(new Map(Object.entries(chances)))}` };
  }
  const reader = new PassageReader({ recognise }, { mode: "file", languages: [], vocabulary: [], hopeless: [] });
  const passage = (startMs, ms) => {
    const utterance = { source: "F", startMs, endMs: startMs + ms, speechMs: ms, samples: new Float32Array(ms * 16) };
    return reader.read(utterance, new AbortController().signal);
  };
  const [, [short]] = await Promise.all([passage(0, 6000), passage(7000, 1300)]);
  expect(short.text).toBe("de");
});

import { expect, test } from "vitest";
import { BeamSearch } from "./beam-search.ts";

const letters = "♪abcdefgh.";

/** `model` gives the chances of the letters that may follow a text. A full stop ends it. */
function search(model) {
  const beam = new BeamSearch({ end: letters.indexOf("."), suppressed: [0] }, 16_000);
  const texts = [];
  const prospect = (text) => ({
    place: texts.push(text) - 1,
    chances: Float32Array.from(letters, (letter) => model(text)[letter] ?? 0),
  });
  for (let prospects = [prospect("")]; prospects.length > 0; ) {
    prospects = beam.advance(prospects).map(({ after, tokens }) => prospect(texts[after] + letters[tokens[0]]));
  }
  return { ...beam.best, text: beam.best.ids.map((id) => letters[id]).join(""), asked: texts };
}

const table = (rows) => (text) => rows[text] ?? { ".": 1 };

test("a second choice wins when what follows fits it better", () => {
  const model = table({ "": { a: 0.6, b: 0.4 }, a: { c: 0.3, d: 0.25 }, b: { e: 0.9 } });
  expect(search(model)).toMatchObject({ text: "be", lastChance: expect.closeTo(0.9), hasDerailed: false });
});

test("a model that is sure is asked once for each token, and never writes a suppressed one", () => {
  const model = table({ "": { "♪": 0.5, a: 0.45, b: 0.05 }, a: { c: 1 } });
  expect(search(model).asked).toEqual(["", "a", "ac"]);
});

test("of two paths that meet again, only the better is followed", () => {
  const next = { a: "c", b: "c", c: "d", d: "e", e: "." };
  const { asked, text } = search((said) => (said ? { [next[said.at(-1)]]: 1 } : { a: 0.4, b: 0.6 }));
  expect(text).toBe("bcde");
  expect(asked).toEqual(["", "b", "a", "bc", "ac", "bcd", "bcde"]);
});

test("a doubt about going on does not cut the text short", () => {
  const model = table({ "": { a: 1 }, a: { b: 0.51, ".": 0.49 }, ab: { c: 0.3 }, abc: { d: 0.3 } });
  expect(search(model).text).toBe("abcd");
});

test("a loop is cut, and loses to a less sure reading", () => {
  expect(search(() => ({ a: 1 }))).toMatchObject({ text: "a", hasDerailed: true });
  const model = (text) => (text === "" ? { a: 0.7, b: 0.3 } : text === "b" ? { ".": 0.5 } : { a: 1 });
  expect(search(model)).toMatchObject({ text: "b", hasDerailed: false });
});

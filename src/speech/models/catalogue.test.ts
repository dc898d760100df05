import { expect, test } from "vitest";
import { suitableModel } from "./catalogue.ts";

test.each([
  [["de", "en"], 8, 16, "parakeet"],
  [["en"], 2, 4, "parakeet-small"],
  [["de"], 2, 4, "whisper-base"],
  [["en", "ja"], 8, 16, "whisper-small"],
  [["zh"], 2, 16, "whisper-base"],
])("%j on %i cores and %i GB gets %s", (languages, cores, gigabytes, model) => {
  expect(suitableModel(languages, { cores, memoryBytes: gigabytes * 1e9 })).toBe(model);
});

import { expect, test } from "vitest";
import { BANDS, filterbank } from "./filterbank.ts";

// Every 53rd value from kaldi-native-fbank, with Kaldi's defaults, 80 bands and no dither, less each band's mean.
const expected = [-1.01, 0.778, -1.681, 0.303, 0.336, 0.991, -0.233, -0.355, 0.349, -0.496, -0.442, -0.038, 0.299];

test.for([1, 0.001])("matches Kaldi at volume %d", (volume) => {
  const features = filterbank(
    Float32Array.from({ length: 1600 }, (_, t) => volume * ((t ** 3 % 10_007) / 10_007 - 0.4)),
  );
  expect(features).toHaveLength(8 * BANDS);
  for (const [index, value] of expected.entries()) expect(features[index * 53]).toBeCloseTo(value, 2);
});

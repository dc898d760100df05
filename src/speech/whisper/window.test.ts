import { expect, test } from "vitest";
import { encoderInputs } from "./window.ts";

test.each([0.1, 3, 11, 29.9, 30])(
  "the thinned window of a %s s clip keeps its frames and stands for all 1500",
  (seconds) => {
    const inputs = encoderInputs(new Float32Array(seconds * 16_000), 32);
    const { positions } = inputs;
    const frames = Math.floor(seconds * 50);
    expect([...positions.data.slice(0, frames)]).toEqual([...Array(frames).keys()]);
    for (const bias of [inputs.bias, inputs.pairBias])
      expect(bias.data.reduce((sum, logCount) => sum + Math.exp(logCount), 0)).toBeCloseTo(1500, 2);
    expect(positions.data.at(-1)).toBe(1499);
    expect(positions.data.length).toBeLessThan(frames + 100);
  },
);

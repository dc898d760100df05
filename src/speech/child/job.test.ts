import { expect, test } from "vitest";
import { Job } from "./job.ts";

const sound = (ms) => new Int16Array(ms * 16).fill(8000);
const silence = (ms) => new Int16Array(ms * 16);

test("a passage counts as waiting from when it is cut, though its end lies further back", async () => {
  const hearsAnySound = ({ input: { data, shape } }) => [
    Float32Array.from({ length: shape[0] }, (_, row) => Number(data[(row + 1) * shape[1] - 1] !== 0)),
    new Float32Array(128),
    new Float32Array(128),
  ];
  const workshop = { silero: { read: hearsAnySound }, scheduler: { recognise: () => new Promise(() => {}) } };
  const plan = { mode: "live", languages: [], vocabulary: [], hopeless: [], tracks: [{ source: "M", fromMs: 0 }] };
  let waitingMs = 0;
  const job = new Job(plan, workshop, async ({ heard }) => {
    waitingMs = heard?.waitingMs ?? waitingMs;
  });
  const play = async (...parts) => {
    for (const pcm of parts) await job.obey({ type: "audio", source: "M", pcm });
  };

  await play(sound(4000), silence(256), sound(6720));
  expect(waitingMs).toBe(0);
  await play(sound(352));
  expect(waitingMs).toBe(320);
  await play(sound(2240));
  expect(waitingMs).toBe(2560);
});

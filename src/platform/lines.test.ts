import { PassThrough, Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineReader } from "./lines.ts";

test("lines come whole wherever the chunks end, and a long one leaves only its two ends", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "会", "🦜", " "), maxLength: 400, size: "max" });
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 900 }), async (lines, chunkBytes) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes));
      const reader = new LineReader(Readable.from(chunks), 500);
      for (const text of lines) {
        const whole = Buffer.from(text);
        const ends = { head: whole.toString("utf8", 0, 200), tail: whole.subarray(-200).toString() };
        expect(await reader.next()).toEqual(whole.length > 500 ? ends : text);
      }
      expect(await reader.next()).toBeUndefined();
    }),
    { seed: 1 },
  );
});

test("a stream that nobody asks lines of is held back", async () => {
  const stream = new PassThrough();
  new LineReader(stream, 100);
  let written = 0;
  for (; written < 100 && !stream.writableNeedDrain; written++) {
    stream.write("line\n".repeat(10_000));
    await nextTurn();
  }
  expect(written).toBeLessThan(10);
});

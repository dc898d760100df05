import fc from "fast-check";
import { expect, test } from "vitest";
import { exportName } from "../file-name.ts";
import { tidy } from "../read/cue.ts";
import { readTranscript } from "../read/read-transcript.ts";
import type { Transcript } from "../transcript.ts";
import { writeTranscript } from "./write-transcript.ts";

const HOSTILE = [
  "<script>alert(1)</script>",
  "<v Eve>",
  "<i>",
  "**",
  "\\",
  "&amp;",
  "{\\an8}",
  "# ",
  "> ",
  "[x](http://x)",
  "WEBVTT",
  "`",
  "\n\n2\n00:00:09,000 --> 00:00:10,000\n",
  "\n[0:09] Eve: ",
  "Eve: ",
  '{"a":1}',
  "é",
  "字",
  "😀",
  " ",
  "word",
];
const hostile = fc
  .array(fc.constantFrom(...HOSTILE), { minLength: 1, maxLength: 5 })
  .map((parts) => parts.join(""))
  .filter((text) => tidy(text) !== "");
const speaker = fc.constantFrom("Ana Sá", "Speaker 2", "Ek, Bo (he/him)", "R&D <Lund>", "jo_*smith*", "王伟");

const transcripts: fc.Arbitrary<Transcript> = fc
  .record({
    title: hostile.map(tidy),
    note: hostile,
    lines: fc.array(fc.tuple(speaker, hostile), { minLength: 1, maxLength: 6 }),
  })
  .map(({ title, note, lines }) => ({
    title,
    startedAtMs: Date.parse("2026-03-04T05:06:07Z"),
    durationMs: 9_000_000,
    language: "sv",
    tags: ["a", "b"],
    private: true,
    comments: [{ author: "Owner", byAgent: false, createdAt: "2026-03-05T00:00:00Z", segment: 1, text: note }],
    segments: lines.map(([speaker, text], index) => ({
      startMs: index * 1_000_250,
      endMs: index * 1_000_250 + 900,
      source: "M" as const,
      speaker,
      text,
    })),
  }));

const written = (...given: Parameters<typeof writeTranscript>) => [...writeTranscript(...given)].join("");
const back = async (transcript: Transcript, format: Parameters<typeof writeTranscript>[1]) =>
  (
    await readTranscript({
      path: `/${exportName(transcript)}.${format}`,
      bytes: Buffer.from(written(transcript, format)),
      modifiedAtMs: 0,
    })
  ).transcript;
const seeded = { seed: 6, numRuns: 300 };

test("JSON comes back whole", () =>
  fc.assert(
    fc.asyncProperty(transcripts, async (transcript) => {
      expect(await back(transcript, "json")).toEqual(transcript);
    }),
    seeded,
  ));

test.each(["md", "txt", "srt", "vtt"] as const)(
  "%s keeps speakers, times and text, and no text passes for markup or a turn",
  (format) =>
    fc.assert(
      fc.asyncProperty(transcripts, async (transcript) => {
        const precisionMs = format === "md" || format === "txt" ? 1000 : 1;
        const read = await back(transcript, format);
        expect(read.segments.map(({ startMs, speaker, text }) => ({ startMs, speaker, text }))).toEqual(
          transcript.segments.map(({ startMs, speaker, text }) => ({
            startMs: startMs - (startMs % precisionMs),
            speaker,
            text: tidy(text),
          })),
        );
        if (format !== "srt")
          expect(read).toMatchObject({ title: transcript.title, startedAtMs: transcript.startedAtMs });
        if (format !== "txt") expect(written(transcript, format)).not.toMatch(/(?<!\\)<(script|i>|v Eve)/);
      }),
      seeded,
    ),
);

test.each([
  "../../etc/passwd",
  'a\\b:c*d?"<>|',
  "CON",
  "dots... ",
  "字".repeat(300),
  "😀".repeat(150),
  "\u202etxt.exe",
])("the file name for %j is safe", (title) => {
  const name = exportName({ title, startedAtMs: new Date(2026, 2, 4, 5, 6).getTime() });
  expect(name).toMatch(/^2026-03-04 05\.06 [^/\\:*?"<>|\p{C}]*[^. \p{C}]$/u);
  expect(Buffer.byteLength(`${name} 0123456789ab.json.partial`)).toBeLessThanOrEqual(255);
});

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { dataPath, needData } from "../../../test/support/programs.ts";
import { ProductError } from "../../contract/errors.ts";
import { limits } from "../../contract/limits.ts";
import { readTranscript } from "./read-transcript.ts";
import { readWebVtt } from "./webvtt.ts";

beforeEach(needData);

const bytesOf = (file: string) => readFileSync(dataPath("transcripts", file));
const read = async (path: string, bytes: Uint8Array = bytesOf(path)) =>
  (await readTranscript({ path, bytes, modifiedAtMs: 0 })).transcript;
const wordsOf = (text: string) => text.split(/\s+/).filter(Boolean);
const tableRows = (file: string) =>
  bytesOf(file)
    .toString()
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split("\t"));

interface Sample {
  /** Finds each turn by this one file's own layout, apart from the readers: `name`, `text` and the parts of its time. */
  turn: RegExp;
  speakerCount: number;
}

const CLOCK = String.raw`(?:(?<h>\d+):)?(?<m>\d+):(?<s>\d+)(?:[.,](?<ms>\d+))?`;
const pattern = (source: string) => new RegExp(source, "gm");
const BODY = String.raw`(?<text>(?:.+\n?)+)`;
const subtitles = { turn: pattern(String.raw`^${CLOCK}(?: --> |,)\S+\n${BODY}`), speakerCount: 1 };
const samples: Record<string, Sample> = {
  "zoom-vtt/zoomgroupstats-meeting001.vtt": {
    turn: pattern(String.raw`^${CLOCK} --> \S+\n(?:(?<name>\w+ \w+): )?${BODY}`),
    speakerCount: 6,
  },
  "zoom-captions/finos-call-excerpt.txt": {
    turn: pattern(String.raw`^\[(?<name>.+)\] ${CLOCK}\n${BODY}`),
    speakerCount: 4,
  },
  "teams-vtt/docling-example-03.vtt": {
    turn: pattern(String.raw`^${CLOCK} --> \S+\n(?:<v (?<name>.+?)>)?${BODY}`),
    speakerCount: 3,
  },
  "teams-text/powershell-20230921.txt": {
    turn: pattern(
      String.raw`^(?:${CLOCK} --> \S+\n|(?=Team Room.*\nWelcome everyone))(?<name>.+)\n(?<text>(?:(?!.*-->).+\n?)+)`,
    ),
    speakerCount: 14,
  },
  "teams-text/powershell-20250417.txt": {
    turn: pattern(String.raw`^(?<name>.+?)   ${CLOCK}\n${BODY}`),
    speakerCount: 7,
  },
  "teams-text/powershell-20251016.txt": {
    turn: pattern(String.raw`^(?:(?<name>[^\d\n]+?) )?(?<m>\d+) minutes?(?: (?<s>\d+) seconds?)?\n\n${BODY}`),
    speakerCount: 7,
  },
  "otter/picknmix-10-apis.txt": { turn: pattern(String.raw`^(?<name>.+?)  ${CLOCK}  \n${BODY}`), speakerCount: 3 },
  "otter/picknmix-03-uk-data-service.txt": {
    turn: pattern(String.raw`^(?<name>Sam|Julia Kasmire)  \n${BODY}`),
    speakerCount: 2,
  },
  "sbv/youtube-shapiro.sbv": subtitles,
  "sbv/webvtt-py-sample.sbv": subtitles,
  "srt/hf-course-00-welcome.srt": subtitles,
  "srt/openai-whisper-jfk.srt": subtitles,
};

test.each(Object.entries(samples))(
  "%s keeps every word with its speaker and time",
  async (file, { turn, speakerCount }) => {
    const { segments } = await read(file);
    const turns = [...bytesOf(file).toString().replaceAll("\r", "").matchAll(turn)].map(({ groups = {} }) => {
      const { name = "Speaker", text, h = 0, m, s = 0, ms = 0 } = groups;
      return { name, words: wordsOf(text.replace("</v>", "")), atMs: ((+h * 60 + +m) * 60 + +s) * 1000 + +ms };
    });
    const originMs = file.startsWith("zoom-captions") ? turns[0].atMs : 0;
    const names = new Set(turns.map(({ name }) => name));
    expect(new Set(segments.map(({ speaker }) => speaker))).toEqual(names);
    expect(names.size).toBe(speakerCount);

    for (const name of names) {
      const words = segments
        .filter(({ speaker }) => speaker === name)
        .flatMap((segment) => wordsOf(segment.text).map((word, index) => ({ word, index, segment })));
      const own = turns.filter((turn) => turn.name === name);
      expect(words.map(({ word }) => word)).toEqual(own.flatMap((turn) => turn.words));
      let position = 0;
      for (const turn of own) {
        const { index, segment } = words[position];
        position += turn.words.length;
        if (Number.isNaN(turn.atMs)) continue;
        if (index === 0) expect(segment.startMs).toBe(turn.atMs - originMs);
        else
          expect([segment.startMs <= turn.atMs - originMs, turn.atMs - originMs <= segment.endMs]).toEqual([
            true,
            true,
          ]);
      }
    }
  },
);

test("Teams' Word file has unpadded times", async () => {
  const { segments, startedAtMs } = await read("teams-docx/endjin-transcript-01.docx");
  expect(segments.map(({ startMs }) => startMs)).toEqual([0, 2090, 3520, 5300, 7080, 8810, 10_690]);
  expect(segments[1]).toMatchObject({
    endMs: 4480,
    speaker: "John Doe",
    text: "Hi, I'm John Doe, no relation, Ha! COO.",
  });
  expect(startedAtMs).toBe(Date.parse("2023-08-13T11:10:00Z"));
});

test("YouTube's scrolling captions say each word once", async () => {
  expect((await read("youtube-rolling-vtt/simonw-demo.vtt")).segments).toMatchObject([
    { startMs: 0, endMs: 4550, text: "my career in side projects and open source basically this is so i've been" },
  ]);
});

test("Whisper's JSON says what its SRT does", async () => {
  const { segments, language } = await read("whisper-json/openai-whisper-jfk.json");
  expect(segments).toEqual((await read("srt/openai-whisper-jfk.srt")).segments);
  expect(language).toBe("en");
});

test("Teams' headings give the title and the date", async () => {
  expect(await read("teams-text/powershell-20250417.txt")).toMatchObject({
    title: "PowerShell_OpenSSH Community Call-20250320",
    startedAtMs: new Date(2025, 3, 17, 16, 29).getTime(),
  });
});

test("the WebVTT reader finds the cues that the 36 web platform tests expect", () => {
  const expected = tableRows("wpt-webvtt/expected.tsv").filter(([, cues]) => cues);
  expect(expected).toHaveLength(36);
  expect(expected.map(([file]) => [file, String(readWebVtt(bytesOf(`wpt-webvtt/${file}`).toString()).length)])).toEqual(
    expected,
  );
});

test("a mangled sample gives sound segments or a refusal, never a crash", async () => {
  const files = [
    ...tableRows("index.tsv").map(([file]) => file),
    ...tableRows("wpt-webvtt/expected.tsv").map(([file]) => `wpt-webvtt/${file}`),
  ];
  const splices = [
    "",
    "\n",
    "\n\n",
    " --> ",
    ":",
    "0",
    "99999",
    "<v ",
    "<",
    ">",
    "&",
    "&#x110000;",
    "[",
    "]",
    '"',
    "\0",
    "  ",
    "-",
    "1e999",
    "😀",
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(30), fc.oneof(fc.constantFrom(...splices), fc.string()));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.array(edit, { maxLength: 8 }), async (file, edits) => {
      let bytes = bytesOf(file).subarray(0, file.endsWith(".docx") ? undefined : 2500);
      for (const [at, cut, added] of edits) {
        const from = at % (bytes.length + 1);
        bytes = Buffer.concat([bytes.subarray(0, from), Buffer.from(added), bytes.subarray(from + cut)]);
      }
      const transcript = await read(file, bytes).catch((error) =>
        error instanceof ProductError ? undefined : Promise.reject(error),
      );
      if (!transcript) return;
      expect(Number.isSafeInteger(transcript.startedAtMs) && transcript.title !== "").toBe(true);
      for (const { startMs, endMs, speaker, text } of transcript.segments) {
        expect(Number.isSafeInteger(startMs) && Number.isSafeInteger(endMs) && startMs >= 0 && endMs >= startMs).toBe(
          true,
        );
        expect(speaker).toMatch(new RegExp(`^\\P{Cc}{1,${limits.nameChars}}$`, "u"));
        expect(text).toMatch(/^\P{Cc}+$/u);
      }
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 6), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) },
  );
});

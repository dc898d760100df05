import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { limits } from "../../contract/limits.ts";
import { readTranscript } from "./read-transcript.ts";

const SAVED_AT_MS = new Date(2026, 4, 20, 15, 0).getTime();
const read = (content: string | Uint8Array, path = "/talk.txt") =>
  readTranscript({ path, bytes: typeof content === "string" ? strToU8(content) : content, modifiedAtMs: SAVED_AT_MS });
const rows = async (content: string | Uint8Array, path?: string) =>
  (await read(content, path)).transcript.segments.map(({ startMs, speaker, text }) => [startMs, speaker, text]);
const said = async (content: string | Uint8Array, path?: string) =>
  (await rows(content, path)).map((row) => row.slice(1));

const docx = (...paragraphs: string[]) =>
  zipSync({
    "word/document.xml": strToU8(
      `<w:document>${paragraphs.map((text) => `<w:p><w:r><w:t>${text.replaceAll("\n", "</w:t><w:br/><w:t>")}</w:t></w:r></w:p>`).join("")}</w:document>`,
    ),
  });

const EXPECTED = [
  [1000, "Ana Sá", "Shall we start?"],
  [65_000, "Bo Ek", "Yes, at 10:30 sharp."],
];
const layouts = {
  SRT: "1\n00:00:01,000 --> 00:00:03,000\nAna Sá: Shall we\n<i>start?</i>\n\n2\n00:01:05,000 --> 00:01:07,000\n{\\an8}Bo Ek: Yes, at 10:30 sharp.\n",
  "SRT typed by hand": "00:01 -> 00:03\nAna Sá: Shall we start?\n1:05.0 –> 1:07\nBo Ek: Yes, at 10:30 sharp.",
  "Teams WebVTT":
    "WEBVTT\n\nNOTE hi\n\n00:01.000 --> 00:03.000\n<v Ana S&#225;>Shall we start?</v>\n\n2\n01:05.000 --> 01:07.000 line:0\n<v.loud Bo Ek>Yes, at 10:30 sharp.",
  "WebVTT with SRT's commas":
    "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nAna Sá: Shall we start?\n\n00:01:05,000 --> 00:01:07,000\nBo Ek: Yes, at 10:30 sharp.",
  SBV: "0:00:01.000,0:00:03.000\nAna Sá: Shall we start?\n\n0:01:05.000,0:01:07.000\nBo Ek: Yes, at 10:30 sharp.",
  "whisper.cpp's output":
    "[00:00:01.000 --> 00:00:03.000]  Ana Sá: Shall we start?\n[00:01:05.000 --> 00:01:07.000]  Bo Ek: Yes, at 10:30 sharp.",
  "older Teams": "0:0:1.0 --> 0:0:3.90\nAna Sá\nShall we start?\n0:1:5.0 --> 0:1:7.0\nBo Ek\nYes, at 10:30 sharp.",
  Teams:
    "Planning\n10:00 - 11:00\n\nAna Sá started transcription\n\nAna Sá   0:01\nShall we start?\n\nBo Ek   1:05\nYes, at 10:30\nsharp.",
  "Teams in words": "Ana Sá 0 minutes 1 second\n\nShall we start?\n\nBo Ek 1 minute 5 seconds\n\nYes, at 10:30 sharp.",
  Otter: "Ana Sá  0:01  \nShall we start?\n\nBo Ek  1:05  \nYes, at 10:30 sharp.\n\nTranscribed by https://otter.ai",
  "a web page": "Ana Sá\n0:01\nShall we start?\nBo Ek\n1:05\nYes, at 10:30 sharp.",
  Rev: "Ana Sá (00:01):\nShall we start?\n\nBo Ek (01:05): Yes, at 10:30 sharp.",
  "Google Meet": "00:00:01\n\nAna Sá: Shall we start?\n\n00:01:05\n\nBo Ek: Yes, at 10:30 sharp.",
  Markdown: "# Planning\n\n[0:01] **Ana Sá:** Shall we start?\n\n[1:05] **Bo Ek:** Yes, at 10:30 sharp.",
  WhisperX:
    '{"segments":[{"start":1,"end":3,"speaker":"Ana Sá","text":" Shall we start?","avg_logprob": NaN},\n{"start":"65","end":67,"speaker":"Bo Ek","text":" Yes, at 10:30 sharp."}]}',
};
const savedAs: Record<string, (text: string) => string> = {
  "as it is": (text) => text,
  "with a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "with CR": (text) => text.replaceAll("\n", "\r"),
  "double spaced": (text) => text.replaceAll("\n", "\n\n"),
  "with spaces at line ends": (text) => text.replaceAll("\n", " \n"),
  "with blank lines around": (text) => `\n\n${text}\n\n\n`,
  "with decomposed accents": (text) => text.normalize("NFD"),
  "with no-break spaces": (text) => text.replace(/(?<=\p{L}) (?=\p{L})/gu, "\u00a0"),
  "in a code fence": (text) => `\`\`\`text\n${text}\n\`\`\`\n`,
};

describe.each(Object.entries(layouts))("%s", (_layout, text) => {
  test.each(Object.entries(savedAs))("%s", async (_way, save) => expect(await rows(save(text))).toEqual(EXPECTED));
});

describe("speakers", () => {
  const cues = (...texts: string[]) =>
    `WEBVTT\n\n${texts.map((text, i) => `00:${i}0.000 --> 00:${i}2.000\n${text}`).join("\n\n")}`;

  test("a colon in speech is not a name", async () => {
    expect(
      await said(
        cues(
          "Ana: One.",
          "The plan is this: ship.",
          "jsmith: Two.",
          "Remember: no.",
          "Ana: Ratio: 3:1.",
          "Ek, Bo (he/him): Ok.",
        ),
      ),
    ).toEqual([
      ["Ana", "One."],
      ["Speaker", "The plan is this: ship."],
      ["jsmith", "Two."],
      ["Speaker", "Remember: no."],
      ["Ana", "Ratio: 3:1."],
      ["Ek, Bo (he/him)", "Ok."],
    ]);
  });

  test("subtitles with one colon have no speakers", async () => {
    expect(await said(cues("We went north.", "Oslo: a fine town.", "Then home."))).toContainEqual([
      "Speaker",
      "Oslo: a fine town.",
    ]);
  });

  test("a name carries on until the next, where only changes are named", async () => {
    const speakers = (await said(cues("ANA: One.", "Two.", "Three.", "BO: Four.", "Five.", "ANA: Six."))).map(
      ([name]) => name,
    );
    expect(speakers).toEqual(["ANA", "ANA", "ANA", "BO", "BO", "ANA"]);
  });

  test("one cue may hold two voices", async () => {
    expect(await said(cues("<v Ana>Ready?</v>\n<v Bo>Yes.</v>"))).toEqual([
      ["Ana", "Ready?"],
      ["Bo", "Yes."],
    ]);
  });

  test("speech that ends in a time is not a header", async () => {
    expect(await said("Ana  0:01\nWe meet at 10:30\nSee John 3:16\n\nBo  0:09\nFine.")).toEqual([
      ["Ana", "We meet at 10:30 See John 3:16"],
      ["Bo", "Fine."],
    ]);
  });

  test.each([
    ["typed", "Weekly sync\n\nAna: Shall we\nstart?\nBo: Yes.\nAna: 10:30\n"],
    ["Otter", "Weekly sync\n\nAna  \nShall we start?\n\nBo  \nYes.\n\nAna  \nAt 10:30 then\n"],
    ["Word", docx("Weekly sync", "Ana", "Shall we start?", "Bo", "Yes.", "Ana", "At ten then")],
  ])("%s, without times", async (_kind, content) => {
    const { title, segments } = (await read(content)).transcript;
    expect(title).toBe("Weekly sync");
    expect(segments.map(({ speaker }) => speaker)).toEqual(["Ana", "Bo", "Ana"]);
    expect(segments[0].text).toBe("Shall we start?");
    expect(segments[1].startMs).toBeGreaterThan(0);
  });

  test("a time without a name starts an unknown speaker's turn", async () => {
    expect(await rows("Ana  0:01\nHow long?\n\n0:04\nWho knows.\n\nBo  0:09\n5 minutes\n\nAna  9:00\nOk.")).toEqual([
      [1000, "Ana", "How long?"],
      [4000, "Speaker", "Who knows."],
      [9000, "Bo", "5 minutes"],
      [540_000, "Ana", "Ok."],
    ]);
  });

  test("Google Meet's first minutes come before any time", async () => {
    const text =
      "Sync\nAttendees\nAna, Bo\nAna: Hello.\nBo: Hi.\n00:05:00\nBo: Next.\nAna: Done.\nMeeting ended after 00:05:30";
    expect(await rows(text)).toEqual([
      [0, "Ana", "Hello."],
      [expect.any(Number), "Bo", "Hi."],
      [300_000, "Bo", "Next."],
      [expect.any(Number), "Ana", "Done."],
    ]);
  });

  test("Zoom's chat", async () => {
    expect(await rows("10:00:01\t From Ana to Everyone:\n\thello\n10:00:09\t From Bo Ek : see: this")).toEqual([
      [0, "Ana", "hello"],
      [8000, "Bo Ek", "see: this"],
    ]);
  });

  test("a conversation full of annotations is not code", async () => {
    expect(
      await rows(
        "Ana: {vocalsound} The L_C_D_ screen costs a lot more .\nBo: Well {disfmarker} we could drop it then .\n".repeat(
          3,
        ),
      ),
    ).toHaveLength(6);
  });

  test.each([
    "Chris d'Entremont",
    "Omar al-Rashid",
    "The Chair (Mr. Stanton (Simcoe North))",
    "iPhone",
    "+46 70 123 45 67",
  ])("%s is a name at first sight", async (name) => {
    expect(await said(`${name}: We have a quorum now, so let us begin.`)).toEqual([
      [name, "We have a quorum now, so let us begin."],
    ]);
  });

  test("Chinese names and lines", async () => {
    expect(await said(cues("王伟：我们今天\n讨论预算。", "李娜：好的。"))).toEqual([
      ["王伟", "我们今天讨论预算。"],
      ["李娜", "好的。"],
    ]);
  });
});

describe("segments", () => {
  test("fragments join into sentences, but not across a pause", async () => {
    const srt =
      "1\n00:00:00,000 --> 00:00:02,000\nWe met Dr.\n\n2\n00:00:02,000 --> 00:00:04,000\n42\n\n3\n00:00:04,000 --> 00:00:05,000\ntimes.\n\n4\n00:00:05,000 --> 00:00:06,000\nand so\n\n5\n00:00:20,000 --> 00:00:21,000\nlater List<T> came";
    expect((await read(srt)).transcript.segments.map(({ startMs, endMs, text }) => [startMs, endMs, text])).toEqual([
      [0, 5000, "We met Dr. 42 times."],
      [5000, 6000, "and so"],
      [20_000, 21_000, "later List<T> came"],
    ]);
  });

  test("someone who repeats themselves is not a scrolling caption", async () => {
    const srt = [0, 1, 2].map((i) => `${i + 1}\n00:00:0${i},000 --> 00:00:0${i + 1},000\nNo.`).join("\n\n");
    expect(await rows(srt)).toHaveLength(3);
  });

  test.each(["A short sentence. ", "nopunctuation ", "字", "𠮷"])(
    "a huge paragraph of %j is split without loss",
    async (piece) => {
      const paragraph = piece.repeat(5000).trim();
      const { segments } = (await read(`Ana  0:00\n${paragraph}\n\nBo  30:00\nThanks.`)).transcript;
      const pieces = segments.slice(0, -1);
      expect(Math.max(...pieces.map(({ text }) => text.length))).toBeLessThanOrEqual(600);
      expect(pieces.map(({ text }) => Buffer.from(text).toString()).join(piece.endsWith(" ") ? " " : "")).toBe(
        paragraph,
      );
      expect(pieces.every(({ startMs }, i) => i === 0 || startMs === pieces[i - 1].endMs)).toBe(true);
      expect(pieces.at(-1)?.endMs).toBeLessThanOrEqual(30 * 60_000);
    },
  );

  test("prose that mentions a time stays prose", async () => {
    const prose = "We talked about the budget.\n10:30 was too early for most of us.";
    expect(await rows(prose)).toEqual([[0, "Speaker", prose.replace("\n", " ")]]);
  });

  test("Whisper's table", async () => {
    expect(await rows("start\tend\ttext\n0\t900\tHello.\n1500\t2000\tBye.\n", "/a.tsv")).toEqual([
      [0, "Speaker", "Hello."],
      [1500, "Speaker", "Bye."],
    ]);
  });

  test("a long name is cut to the limit", async () => {
    expect((await said(`WEBVTT\n\n00:01.000 --> 00:02.000\n<v ${"N".repeat(500)}>Hi`))[0][0]).toHaveLength(
      limits.nameChars,
    );
  });
});

test("our JSON imports after an editor respelled its date and accents", async () => {
  const segments = [{ segment: 7, startMs: 0, endMs: 9, source: "S", speaker: "Ana", text: "Sá".normalize("NFD") }];
  const comments = [{ author: "Bo", byAgent: false, createdAt: "2026-01-02T00:00:00Z", segment: 7, text: "Note" }];
  const fields = { title: "T", startedAt: "2026-01-02 03:04:05+0100", durationMs: 9, tags: [], private: false };
  expect(
    (await read(JSON.stringify({ format: "parrotscribe", version: 1, ...fields, comments, segments }))).transcript,
  ).toMatchObject({
    startedAtMs: Date.parse("2026-01-02T02:04:05Z"),
    segments: [{ text: "Sá" }],
    comments: [{ segment: 1 }],
  });
});

describe("title and date", () => {
  const TURNS = "\n\nAna   0:01\nHello.\n\nBo   0:05\nHi.";
  test.each([
    ["Budget\nApril 17, 2025, 4:29PM\n45m 12s", "/a.txt", "Budget", new Date(2025, 3, 17, 16, 29)],
    ["Budget\n17. März 2025, 16:29", "/a.txt", "Budget", new Date(2025, 2, 17, 16, 29)],
    ["Budget\n03.04.2025 09:00", "/a.txt", "Budget", new Date(2025, 3, 3, 9)],
    ["Title: Budget\nDate: 25/03/2025", "/a.txt", "Budget", new Date(2025, 2, 25, 12)],
    ["Budget\n17 April 2025", "/2025-04-17 09.30 x.txt", "Budget", new Date(2025, 3, 17, 9, 30)],
    ["", "/GMT20200714-100000_Budget.txt", "Budget", new Date("2020-07-14T10:00:00Z")],
    ["", "/2024-03-05 10.10.31 Budget/meeting_saved_closed_caption.txt", "Budget", new Date(2024, 2, 5, 10, 10, 31)],
    ["", "/Budget 2025.txt", "Budget 2025", new Date(SAVED_AT_MS)],
  ])("%j in %s", async (heading, path, title, date) => {
    expect((await read(heading + TURNS, path)).transcript).toMatchObject({
      title,
      startedAtMs: date.getTime(),
      comments: [],
    });
  });

  test("a date that reads two ways is not guessed", async () => {
    const { transcript, note } = await read(`Budget\n01/02/2024${TURNS}`);
    expect(transcript.startedAtMs).toBe(SAVED_AT_MS);
    expect(note).toMatch(/"01\/02\/2024" could be day\/month or month\/day.*--date/);
  });

  test("other text above the speech is kept as a comment", async () => {
    const { comments } = (await read(`Budget\nSUMMARY KEYWORDS\nmoney, plans${TURNS}`)).transcript;
    expect(comments.map(({ text }) => text)).toEqual(["SUMMARY KEYWORDS\nmoney, plans"]);
  });

  test("times of day count from the first, past midnight", async () => {
    const { transcript } = await read("[Ana] 23:59:50\nLate.\n\n[Bo] 00:00:10\nEarly.", "/2024-03-05.txt");
    expect(transcript.startedAtMs).toBe(new Date(2024, 2, 5, 23, 59, 50).getTime());
    expect(transcript.segments.map(({ startMs }) => startMs)).toEqual([0, 20_000]);
  });
});

test.each(
  [
    ["", "a.txt", /empty/],
    ["WEBVTT\n\n", "a.vtt", /no speech/],
    [`WEBVTT\n\n00:01.000 --> 00:02.000\n${"<i>".repeat(100_000)}x`, "a.vtt", /nests/],
    [
      Array.from({ length: 2001 }, (_, n) => `Term${n}: what it means in plain words.`).join("\n"),
      "a.txt",
      /2000 speakers/,
    ],
    ["-rwxr-xr-x 1 root root 68496 Sep 20 2022 activate-global-completion\n".repeat(20), "a.txt", /code or data/],
    ["%PDF-1.7", "a.txt", /PDF/],
    ["<!DOCTYPE html><p>Sign in to download</p>", "a.vtt", /web page/],
    ["Access denied", "a.srt", /no times/],
    ["name\tage\nAna\tforty", "a.tsv", /not a transcript/],
    ["id,name,town\n1,Ana,Porto\n2,Bo,Lund", "a.txt", /code or data/],
    ["function f(a) { return a.b; }\nconst x = f({});", "a.txt", /code or data/],
    ["QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVpabcdefghijklmnopqrstuvwxyz\n".repeat(9), "a.txt", /code or data/],
    ['{"name":"x"}', "a.json", /no "segments"/],
    ["null", "a.json", /no "segments"/],
    ['{"segments":[{"start":null,"end":1,"text":"a"}]}', "a.json", /segments\.0\.start/],
    ['{"segments":[', "a.json", /not valid JSON/],
    ['{"format":"parrotscribe","version":2}', "a.json", /newer parrotscribe/],
    ["1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n00:00:0x,000 --> 00:00:04,000\nHo", "a.srt", /Line 6/],
    ["9999:00:00,000 --> 9999:00:01,000\nHi", "a.srt", /1000 hours/],
    [Uint8Array.from([0xff, 0xfe, 72, 0, 105, 0]), "a.txt", /UTF-8/],
    [new Uint8Array(500), "a.txt", /binary/],
    [zipSync({ "a.txt": strToU8("hi") }), "a.zip", /archive/],
    [docx("Hello.").subarray(0, 60), "a.docx", /damaged/],
    [zipSync({ "word/document.xml": new Uint8Array(65 * 2 ** 20) }, { level: 1 }), "a.docx", /over 64 MB/],
    [zipSync({ "word/document.xml": strToU8("<a>".repeat(100_000)) }), "a.docx", /damaged/],
    ["a\n".repeat(2_000_001), "a.txt", /over 2000000 lines/],
  ].map(([content, path, cause]) => ({ content: content as string, path: path as string, cause: cause as RegExp })),
)("refuses $path: $cause", async ({ content, path, cause }) => {
  await expect(read(content, path)).rejects.toMatchObject({
    code: "invalid_arguments",
    message: expect.stringMatching(cause),
  });
});

test("speech about transcription is not taken for Teams' remark", async () => {
  const text = "Ana Sá started transcription\n\nAna Sá  0:01\nHello.\n\nBo Ek  0:05\nI think we started transcription";
  expect(await said(text)).toEqual([
    ["Ana Sá", "Hello."],
    ["Bo Ek", "I think we started transcription"],
  ]);
});

test("long runs of spaces read as short ones", async () => {
  const chat = (gap: string) => `10:10:31 From${gap}Ana${gap}to Everyone: Hello.\n10:10:35 From${gap}me${gap}too`;
  expect(await rows(chat(" ".repeat(50_000)))).toEqual(await rows(chat("  ")));
});

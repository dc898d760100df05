import { spawnSync } from "node:child_process";
import { createReadStream, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { ffmpeg, needPrograms } from "../../../test/support/programs.ts";
import { withIndexFirst } from "./mp4.ts";
import { spoolFolder, withSpool } from "./spool.ts";

const folder = mkdtempSync(join(tmpdir(), "ps-spool-"));
const job = { signal: new AbortController().signal, onProgress: () => {} };
const spooled = () => readdirSync(spoolFolder(folder)).map((name) => readFileSync(join(spoolFolder(folder), name)));
afterAll(() => rmSync(folder, { recursive: true }));

test("an upload is never on disk in the clear, reads back from any offset, and is removed", async () => {
  const text = Buffer.from("the zanzibar plan ".repeat(9000));
  await withSpool(folder, Readable.from([text.subarray(0, 7), text.subarray(7)]), job, async ({ read, sizeBytes }) => {
    expect(spooled().map((bytes) => [bytes.length, bytes.includes("zanzibar")])).toEqual([[sizeBytes, false]]);
    expect((await buffer(read())).equals(text)).toBe(true);
    expect(await buffer(read(70_001, 70_100))).toEqual(text.subarray(70_001, 70_100));
  });
  expect(spooled()).toEqual([]);
});

test("an upload that breaks off leaves nothing", async () => {
  async function* broken() {
    yield Buffer.from("half");
    throw new Error("gone");
  }
  await expect(withSpool(folder, broken(), job, async () => {})).rejects.toThrow("gone");
  expect(spooled()).toEqual([]);
});

test.for(["m4a", "mov", "mp3"])(
  "an uploaded %s decodes from a stream as it does from its file",
  async (extension, context) => {
    needPrograms(context, "ffmpeg");
    const path = join(folder, `noise.${extension}`);
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=duration=20:seed=1", path);
    const input = await withSpool(folder, createReadStream(path), job, (spool) => buffer(withIndexFirst(spool)));
    const streamed = spawnSync("ffmpeg", ["-v", "error", "-i", "-", "-f", "s16le", "-"], {
      input,
      maxBuffer: 2 ** 24,
    }).stdout;
    const whole = ffmpeg("-i", path, "-f", "s16le", "-");
    expect(streamed.subarray(0, whole.length).equals(whole)).toBe(true);
  },
);

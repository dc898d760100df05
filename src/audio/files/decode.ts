import { constants, type FileHandle, open } from "node:fs/promises";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { limits } from "../../contract/limits.ts";
import { ByteReader } from "./byte-reader.ts";
import { badFile, type DecodedAudio } from "./decoded.ts";
import { decodeWithFfmpeg } from "./ffmpeg.ts";
import { decodeWav } from "./wav.ts";

const READ_BYTES = 256 * 1024;
const SHORTEST_MS = 50;

export type AudioInput = string | AsyncIterable<Uint8Array>;

async function openFile(path: string): Promise<{ file: FileHandle; sizeBytes: number }> {
  // Without this flag, opening a named pipe would wait for ever.
  const file = await open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)).catch(({ code }) => {
    throw badFile(
      code === "ENOENT" || code === "ENOTDIR"
        ? "There is no such file. Check its path."
        : `The file cannot be opened (${code}). Check that you may read it.`,
    );
  });
  const facts = await file.stat();
  if (facts.isFile()) return { file, sizeBytes: facts.size };
  await file.close();
  throw badFile("That is a folder or a device, not a file. Name an audio or video file.");
}

/** Reads by position, which leaves the descriptor at the start for ffmpeg. */
async function* bytesIn(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(READ_BYTES), position });
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** Opens a file or a stream on the first read, and closes it when the reading ends, however it ends. */
export function decodeAudio(input: AudioInput, signal: AbortSignal, sizeBytes?: number): DecodedAudio {
  let decoded: DecodedAudio | undefined;

  async function* chunks(): AsyncGenerator<Int16Array> {
    const opened = typeof input === "string" ? await openFile(input) : undefined;
    try {
      const reader = new ByteReader(opened ? bytesIn(opened.file) : (input as AsyncIterable<Uint8Array>));
      if ((await reader.peek(0, 1)).length === 0) throw badFile("The file is empty. Copy or export it again.");
      decoded =
        (await decodeWav(reader, opened?.sizeBytes ?? sizeBytes)) ??
        decodeWithFfmpeg(opened?.file.fd ?? reader.from(0), signal);

      // Nothing comes out until there is enough to call audio, so that a file without any fails on the first read.
      const early: Int16Array[] = [];
      let lengthMs = 0;
      for await (const chunk of decoded.chunks) {
        signal.throwIfAborted();
        lengthMs += chunk.length / SAMPLES_PER_MS;
        if (lengthMs > limits.sessionHours * 3_600_000) {
          throw badFile(`The file is longer than ${limits.sessionHours} hours. Split it into parts.`);
        }
        early.push(chunk);
        if (lengthMs >= SHORTEST_MS) yield* early.splice(0);
      }
      if (lengthMs < SHORTEST_MS) throw badFile("The file is empty: it holds no audio. Check that it plays.");
    } finally {
      await opened?.file.close();
    }
  }

  return {
    get durationMs() {
      return decoded?.durationMs;
    },
    chunks: chunks(),
  };
}

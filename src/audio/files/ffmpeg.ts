import { spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import type { ProductError } from "../../contract/errors.ts";
import { samplesOf, wholeUnits } from "../pcm.ts";
import { badFile, type DecodedAudio } from "./decoded.ts";

/** Containers that hold their own media. Playlists and scripts are left out: they name other files and addresses. */
const containers = `aac ac3 aiff amr ape asf au avi caf dss dts dv eac3 flac flv loas matroska mov mp3 mpc mpc8 mpeg
  mpegts mxf nistsphere nut ogg oma qcp rm sox tak truehd tta voc w64 wav wtv wv xwma`.split(/\s+/);
const MOST_REPORT_CHARS = 64 * 1024;

const installCommands: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "brew install ffmpeg",
  win32: "winget install ffmpeg",
};

function missingProgram(): ProductError {
  const command = installCommands[process.platform] ?? "sudo apt install ffmpeg";
  return badFile(
    `Reading this kind of file needs ffmpeg. Install it (\`${command}\`), run \`parrotscribe quit\` and try again. Plain WAV files need nothing.`,
  );
}

function failureIn(report: string): ProductError {
  if (/does not contain any stream|matches no streams/.test(report)) {
    return badFile("The file has no audio track. Choose a recording that has sound.");
  }
  if (/moov atom not found|partial file/.test(report)) {
    return badFile("The file is truncated, or its recorder never finished it. Copy or export it again.");
  }
  return badFile("The file is not audio or video that ffmpeg can read, or it is damaged. Check that it plays.");
}

function durationMsIn(report: string): number | undefined {
  const found = /^ {2}Duration: (\d+):(\d+):([\d.]+)/m.exec(report);
  return found ? ((Number(found[1]) * 60 + Number(found[2])) * 60 + Number(found[3])) * 1000 : undefined;
}

/** The input is an open file's descriptor or a stream. Either way no name shows among the process's arguments. */
export function decodeWithFfmpeg(input: number | AsyncIterable<Uint8Array>, signal: AbortSignal): DecodedAudio {
  let report = "";

  async function* chunks(): AsyncGenerator<Int16Array> {
    const isFile = typeof input === "number";
    const seekable = process.platform === "win32" ? "fd:" : "file:/dev/stdin";
    const address = isFile ? seekable : "pipe:0";
    const args = [
      ["-hide_banner", "-nostats", "-nostdin"],
      ["-protocol_whitelist", address.split(":")[0], "-format_whitelist", containers.join(), "-i", address],
      // Gaps in the file's own time stamps become silence, so that times match the video's.
      ["-vn", "-sn", "-dn", "-af", "aresample=async=1:first_pts=0"],
      ["-ac", "1", "-ar", `${SAMPLE_RATE_HZ}`, "-f", "s16le", "pipe:1"],
    ];
    const child = spawn("ffmpeg", args.flat(), {
      stdio: [isFile ? input : "pipe", "pipe", "pipe"],
      // With this set, ffmpeg would write the file's tags to a log.
      env: { ...process.env, FFREPORT: undefined },
      windowsHide: true,
      killSignal: "SIGKILL",
      signal,
    });
    const outcome = new Promise<number | null | Error>((settle) => child.on("close", settle).on("error", settle));
    child.stderr?.setEncoding("utf8").on("data", (text) => {
      if (report.length < MOST_REPORT_CHARS) report += text;
    });

    let inputFailure: unknown;
    async function* feed(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      const iterator = stream[Symbol.asyncIterator]();
      for (;;) {
        const next = await iterator.next().catch((error: unknown) => {
          inputFailure = error;
        });
        if (!next || next.done) return;
        yield next.value;
      }
    }
    // ffmpeg may stop reading early. Its status tells whether that was a failure.
    if (!isFile && child.stdin) pipeline(feed(input), child.stdin).catch(() => {});

    try {
      for await (const bytes of wholeUnits(child.stdout as Readable, 2)) yield samplesOf(bytes);
      const status = await outcome;
      signal.throwIfAborted();
      if (inputFailure) throw inputFailure;
      if (status instanceof Error)
        throw (status as NodeJS.ErrnoException).code === "ENOENT" ? missingProgram() : status;
      // ffmpeg counts a cut-off MP4 as a success.
      if (status !== 0 || /^\[mov.*partial file$/m.test(report)) throw failureIn(report);
    } finally {
      child.kill("SIGKILL");
    }
  }

  return {
    get durationMs() {
      return durationMsIn(report);
    },
    chunks: chunks(),
  };
}

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findHome } from "../../src/platform/home.ts";
import { installedPath } from "../../src/platform/installation.ts";

/** The whole confirmed text, at a time counted from the start of the audio. */
export interface Update {
  atMs: number;
  text: string;
}

const packages = ["faster-whisper==1.2.1", "whisperlivekit==0.2.26", "transformers==5.27.1"];
const folder = join(findHome().cache, "peers", "speech");
export const checkpointFolder = join(folder, "whisper-base");
const python = join(folder, "venv", "bin", "python");

/** `describe` makes the request, and can save audio for the peer to read. */
function ask(task: string, describe: (save: (pcm: Int16Array) => string) => object = () => ({})) {
  const scratch = mkdtempSync(join(tmpdir(), "peer-"));
  let saved = 0;
  const save = (pcm: Int16Array) => {
    const path = join(scratch, `${saved++}.pcm`);
    writeFileSync(path, pcm);
    return path;
  };
  try {
    const answer = join(scratch, "answer.json");
    const input = JSON.stringify({ task, folder, answer, ...describe(save) });
    execFileSync(python, [join(import.meta.dirname, "peers.py")], { input, stdio: "pipe", maxBuffer: 1e9 });
    return JSON.parse(readFileSync(answer, "utf8"));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

export function installPeers(): void {
  const record = join(folder, "installed.txt");
  if (existsSync(record) && readFileSync(record, "utf8") === packages.join()) return;
  console.error(`Installing the peers in ${folder}, once. They take about 7 GB.`);
  execFileSync("python3", ["-m", "venv", join(folder, "venv")], { stdio: "inherit" });
  execFileSync(python, ["-m", "pip", "install", "--quiet", ...packages], { stdio: "inherit" });
  ask("prepare");
  writeFileSync(record, packages.join());
}

/** The cores are divided among the workers. The time leaves out loading the model. */
export function fasterWhisper(
  recordings: { pcm: Int16Array; language?: string }[],
  workers: number,
): { texts: string[]; wallMs: number } {
  return ask("files", (save) => ({
    workers,
    files: recordings.map(({ pcm, language }) => ({ path: save(pcm), language })),
  }));
}

export function whisperLiveKit(pcm: Int16Array, policy: "simulstreaming" | "localagreement"): Update[] {
  return ask("stream", (save) => ({ policy, path: save(pcm), warmUp: installedPath("assets", "sample.wav") }));
}

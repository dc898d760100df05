import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { entryPath } from "../../platform/installation.ts";
import { samplesOf, wholeUnits } from "../pcm.ts";
import { REQUEST_VARIABLE, type WorkerNews, type WorkerRequest } from "./protocol.ts";

export interface Worker {
  /** Resolves when the process is gone and all that it sent has been passed on. */
  ended: Promise<unknown>;
  kill(): void;
}

export function startWorker(
  request: WorkerRequest,
  onNews: (news: WorkerNews) => void,
  onAudio?: (samples: Int16Array) => void,
): Worker {
  const child = spawn(process.execPath, ["--max-semi-space-size=1", entryPath("capture")], {
    env: { ...process.env, [REQUEST_VARIABLE]: JSON.stringify(request) },
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const closed = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
  // Sound libraries print their own warnings here too.
  createInterface(child.stderr).on("line", (line) => /^\{"kind":.*\}$/.test(line) && onNews(JSON.parse(line)));
  async function listen(): Promise<void> {
    for await (const bytes of wholeUnits(child.stdout, 2)) onAudio?.(samplesOf(bytes));
  }
  return { ended: Promise.allSettled([closed, listen()]), kill: () => child.kill("SIGKILL") };
}

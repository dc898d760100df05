import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import { entryPath } from "../../platform/installation.ts";
import type { Track } from "../transcription.ts";
import type { SpeakerModelFiles } from "./models.ts";
import type { SurveyQuestion, SurveyResult } from "./survey.ts";
import { readWindows, type Window } from "./windows.ts";

/** The child answers each request before it gets the next. */
export type SurveyRequest = { files: SpeakerModelFiles } | { window: Window } | SurveyQuestion;

export interface Survey extends SurveyQuestion {
  files: SpeakerModelFiles;
  track: Pick<Track, "read">;
  signal: AbortSignal;
}

/** One answer takes well under a second. This allows for a low priority on a machine that is flat out. */
const ANSWER_TIMEOUT_MS = 300_000;

/** Finds the voices in a track, in a process of its own that yields to everything else and cannot crash the app. */
export async function surveyInChild({ files, track, signal, ...question }: Survey): Promise<SurveyResult> {
  signal.throwIfAborted();
  const child = spawn(process.execPath, [entryPath("speaker-survey")], {
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    windowsHide: true,
    signal,
  });
  const ended = new Promise<never>((_, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error("The speaker process ended.")));
  });
  ended.catch(() => {});
  const ask = async (request: SurveyRequest): Promise<SurveyResult> => {
    const timer = setTimeout(() => child.kill("SIGKILL"), ANSWER_TIMEOUT_MS);
    child.send(request);
    const [answer] = await Promise.race([once(child, "message"), ended]).finally(() => clearTimeout(timer));
    return answer;
  };
  try {
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    // The next window is decoded while the child works on this one.
    let answered = ask({ files });
    answered.catch(() => {});
    for await (const window of readWindows(track, question.segments, signal)) {
      await answered;
      answered = ask({ window });
      answered.catch(() => {});
    }
    await answered;
    return await ask(question);
  } finally {
    child.kill("SIGKILL");
  }
}

import { isAbsolute } from "node:path";
import type { Capture } from "../audio/capture.ts";
import { type ChosenDevices, openDevices } from "../audio/devices/device-capture.ts";
import { listDevices } from "../audio/devices/list-devices.ts";
import { openPlayback } from "../audio/files/playback.ts";
import { firstMs, localIso } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import type { recordingOperations } from "../contract/operations/recording.ts";
import type { OutputOf } from "../contract/operations.ts";
import { sessionRow } from "../library/session-rows.ts";
import { latestRecording } from "../recording/live-feed.ts";
import { testSources } from "../recording/source-test.ts";
import { recorderStatus, sourceHealth, visibleRecording } from "../recording/status.ts";
import type { Context, Handlers } from "./context.ts";
import { currentState, liveTranscript } from "./live-transcript.ts";

function chosenDevices({ app }: Context, sources = ["microphone", "system"]): ChosenDevices {
  const { microphone, systemAudio } = app.settings.current;
  return {
    M: sources.includes("microphone") ? microphone : undefined,
    S: sources.includes("system") ? systemAudio : undefined,
  };
}

async function start(
  context: Context,
  { title, language }: { title?: string; language?: string },
  openCapture: () => Promise<Capture>,
): Promise<OutputOf<"start_recording">> {
  const { app, client, library, viewer } = context;
  const couldSeeNew = viewer === "owner" || (!viewer.tags && (!viewer.since || firstMs(viewer.since) <= Date.now()));
  const { recording, alreadyLive } = await library.recorder.startRecording({
    title,
    language,
    openCapture: couldSeeNew ? openCapture : () => Promise.reject(outOfScope()),
  });
  if (client && !alreadyLive) {
    app.events.emit({ type: "notice", message: "An AI app started a recording. `parrotscribe activity` says which." });
  }
  const status = recorderStatus(library.recorder, context.viewer, app.speech.status());
  if (alreadyLive && status.sessionId !== recording.session.id) {
    if (!couldSeeNew) throw outOfScope();
    throw new ProductError("capture_failed", "A recording cannot be started now. Ask the owner to start one.");
  }
  return { sessionId: recording.session.id, state: status.state, alreadyLive, problem: status.problem };
}

function outOfScope(): ProductError {
  return new ProductError(
    "not_permitted",
    "A new recording would lie outside this client's scope. Ask the owner to start it.",
  );
}

export const recordingHandlers: Handlers<typeof recordingOperations> = {
  get_status: ({ app: { vault, speech }, viewer, client }) => {
    const model = speech.status();
    return {
      ...recorderStatus(vault.ifOpen?.recorder, viewer, model),
      library: vault.state,
      model: model.model,
      modelNote: model.problem ?? model.note,
      speakerNote: speech.speakerModels.note,
      level: client?.level ?? "owner",
      localTime: localIso(Date.now()),
    };
  },
  start_recording: (context, { sources, ...fields }) =>
    start(context, fields, () => openDevices(chosenDevices(context, sources))),
  play_files: async (context, { micFile, systemFile, speed, ...fields }) => {
    const paths = [micFile, systemFile].filter((path) => path !== undefined);
    if (paths.length === 0 || !paths.every(isAbsolute)) {
      throw new ProductError("invalid_arguments", "Give the absolute path of micFile, systemFile or both.");
    }
    const started = await start(context, fields, () => openPlayback({ M: micFile, S: systemFile }, speed));
    if (!started.alreadyLive) return started;
    throw new ProductError(
      "capture_failed",
      "A recording is live. Stop it with `parrotscribe record stop`, then play the files.",
    );
  },
  stop_recording: async (context, { sessionId }) => {
    const { recorder, store } = context.library;
    await recorder.settled();
    const latestId = latestRecording(store, context.viewer)?.id;
    if (sessionId !== undefined && sessionId !== latestId) {
      throw new ProductError(
        "session_mismatch",
        "That is not the current recording, so nothing was stopped. Get the status to see which one is live.",
      );
    }
    const recording = visibleRecording(recorder, context.viewer);
    // After a crash the latest recording is stopped already, but its speech may not all be stored.
    await (recording?.stop() ?? [...recorder.unfinished].find(({ session }) => session.id === latestId)?.finish());
    return { state: currentState(context), sessionId: recording?.session.id ?? sessionId };
  },
  live_transcript: liveTranscript,
  set_muted: ({ library: { recorder } }, { muted }) => {
    if (!recorder.current || recorder.current.report("M").health === "off") {
      throw new ProductError("invalid_arguments", "The microphone is not being recorded. Start a recording first.");
    }
    recorder.current.setMuted(muted);
    return {};
  },
  list_devices: listDevices,
  test_sources: async (context, { seconds }) => {
    const { app, signal } = context;
    const live = app.vault.ifOpen?.recorder.current;
    if (live?.phase === "capturing") return { sources: sourceHealth(live.facts.sources) };
    return { sources: sourceHealth(await testSources(app.events, chosenDevices(context), seconds, signal)) };
  },
  transcribe_again: async ({ library, session, signal, onProgress }, { sessionId, model, language }) => {
    const transcribed = await library.recorder.transcribeAgain(session(sessionId), {
      model,
      language,
      signal,
      onProgress,
    });
    return sessionRow(library.store, transcribed);
  },
};

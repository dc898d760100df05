import type { SourceReport } from "../audio/capture.ts";
import type { Viewer } from "../contract/access.ts";
import type { OutputOf } from "../contract/operations.ts";
import { findSession, type Session } from "../library/sessions.ts";
import type { SpeechStatus } from "../speech/speech.ts";
import type { Recorder } from "./recorder.ts";
import type { Recording } from "./recording.ts";
import { type Facts, stateOf } from "./state.ts";

export type RecorderStatus = Omit<
  OutputOf<"get_status">,
  "library" | "model" | "modelNote" | "speakerNote" | "level" | "localTime"
>;

const OFF: SourceReport = { health: "off" };
const AT_REST: Omit<Facts, "isDownloading"> = { phase: "done", sources: [OFF, OFF], hasText: false };

const maySee = ({ parts }: Recorder, viewer: Viewer, { id }: Session): boolean =>
  viewer === "owner" || findSession(parts.store, viewer, id) !== undefined;

/** The recording under way, unless it is hidden from the viewer. */
export function visibleRecording(recorder: Recorder, viewer: Viewer): Recording | undefined {
  const { current } = recorder;
  return current && current.phase !== "done" && maySee(recorder, viewer, current.session) ? current : undefined;
}

/** Takes the microphone's report and then that of system audio. */
export function sourceHealth(reports: SourceReport[]): RecorderStatus["sources"] {
  return reports.map(({ health, device, problem }, index) => ({
    source: index === 0 ? "microphone" : "system",
    health,
    device,
    problem,
  }));
}

/** What the viewer may know of the recorder. A hidden session leaves no trace in it. */
export function recorderStatus(recorder: Recorder | undefined, viewer: Viewer, model: SpeechStatus): RecorderStatus {
  const recording = recorder && visibleRecording(recorder, viewer);
  const backlogs = recorder ? [...recorder.unfinished].filter(({ session }) => maySee(recorder, viewer, session)) : [];
  const facts = recording?.facts ?? { ...AT_REST, problem: backlogs.find(({ problem }) => problem)?.problem };
  const newest = recorder?.newest;
  const hasStopped = recorder && newest?.stopReason && maySee(recorder, viewer, newest.session);
  return {
    ...stateOf({ ...facts, isDownloading: model.state === "downloading" }),
    sessionId: recording?.session.id,
    elapsedSeconds: recording && Math.floor(recording.transcription.lengthMs / 1000),
    isFinishing: recording?.phase === "finishing" || undefined,
    stopReason: hasStopped ? newest.stopReason : undefined,
    sources: sourceHealth(facts.sources),
    backlogSeconds: Math.round(backlogs.reduce((sum, { backlogMs }) => sum + backlogMs, 0) / 100) / 10,
  };
}

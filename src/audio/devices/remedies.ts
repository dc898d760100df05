import type { LiveSource } from "../capture.ts";

type ByPlatform = Partial<Record<NodeJS.Platform, string>>;

const microphoneRemedies: ByPlatform = {
  darwin:
    "In System Settings > Privacy & Security > Microphone, allow the app that started parrotscribe, such as your terminal.",
  win32: "In Settings > Privacy & security > Microphone, let desktop apps use it.",
};
const systemRemedies: ByPlatform = {
  darwin:
    "in System Settings > Privacy & Security > Screen & System Audio Recording, add the app that started parrotscribe under System Audio Recording Only.",
};

export const silentProblem: Record<LiveSource, string> = {
  M: `The microphone gives only silence. ${microphoneRemedies[process.platform] ?? "Check its level in the system's sound settings."} Check its mute switch too.`,
  S: `No system audio has been heard yet. If something is playing: ${systemRemedies[process.platform] ?? "choose the output that it plays on from `parrotscribe devices`."}`,
};

export const lostProblem: Record<LiveSource, string> = {
  M: "No microphone is available. Connect one, and it is picked up by itself.",
  S: "No sound output is available to record system audio from. Connect one, and it is picked up by itself.",
};

export const standInProblem: Record<LiveSource, string> = {
  M: "The chosen microphone is gone, so the default one is recorded until it returns.",
  S: "The chosen sound output is gone, so the default one is recorded until it returns.",
};

export function missingProblem(source: LiveSource, wanted: string): string {
  const [noun, setting] = source === "M" ? ["microphone", "microphone"] : ["sound output", "systemAudio"];
  return `There is no ${noun} called "${wanted}". Connect it, choose another from \`parrotscribe devices\`, or run \`parrotscribe config set ${setting} default\`.`;
}

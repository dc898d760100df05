import { Events } from "../../src/platform/events.ts";
import { findHome } from "../../src/platform/home.ts";
import { SettingsStore } from "../../src/platform/settings-store.ts";
import type { SpeakerModelFiles } from "../../src/speech/speakers/models.ts";
import { Speech } from "../../src/speech/speech.ts";
import { testVoiceprintModel } from "./voiceprint-model.ts";

/** Speech as the app has it, in `folder`, with the test copy of the voiceprint model unless another is chosen. */
export function speechIn(folder: string) {
  process.env.PARROTSCRIBE_VOICEPRINT_MODEL ||= testVoiceprintModel();
  const [home, events] = [findHome(folder), new Events()];
  const core = { home, events, settings: new SettingsStore(home, events) };
  return { core, speech: new Speech(core) };
}

export async function speakerModelFiles(): Promise<SpeakerModelFiles> {
  const { speakerModels } = speechIn(`${findHome().cache}/no-home`).speech;
  const files = await speakerModels.ready();
  if (!files) throw new Error(speakerModels.note);
  return files;
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { testVoiceprintModel } from "../../test/speakers/voiceprint-model.ts";
import { TestApp } from "../../test/support/app.ts";
import { wavOf } from "../../test/support/audio.ts";
import { english } from "./material.ts";
import { MODEL } from "./ours.ts";

let saved = 0;

export function saveWav(app: TestApp, pcm: Int16Array): string {
  const path = join(app.scratch, `${saved++}.wav`);
  writeFileSync(path, wavOf(pcm));
  return path;
}

/** The built app with its models loaded, as the peers' are before their clocks start. */
export async function withWarmApp<Result>(speakerLabels: boolean, use: (app: TestApp) => Promise<Result>, env = {}) {
  const voiceprintModel = speakerLabels ? testVoiceprintModel() : undefined;
  const app = await TestApp.start({
    PARROTSCRIBE_MODEL: MODEL,
    PARROTSCRIBE_VOICEPRINT_MODEL: voiceprintModel,
    ...env,
  });
  try {
    await app.owner.call("update_settings", { speakerLabels, gpu: false, languages: ["en"] });
    await app.owner.call("import_files", { paths: [saveWav(app, english(1, 99)[0].pcm)] });
    return await use(app);
  } finally {
    await app.dispose();
  }
}

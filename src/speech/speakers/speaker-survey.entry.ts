import { on } from "node:events";
import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import { openSpeakerModels } from "./models.ts";
import { type SurveyResult, VoiceSurvey } from "./survey.ts";
import type { SurveyRequest } from "./survey-process.ts";

let survey: VoiceSurvey;

async function answer(request: SurveyRequest): Promise<SurveyResult | null> {
  if ("segments" in request) return survey.conclude(request);
  if ("window" in request) {
    await survey.hear(request.window);
  } else {
    const models = await openSpeakerModels(request.files);
    // A file that is some other model fails here, and not at the first speech.
    await models.embed(new Float32Array(SAMPLE_RATE_HZ));
    survey = new VoiceSurvey(models);
  }
  return null;
}

process.on("disconnect", () => process.exit());
for await (const [request] of on(process, "message")) process.send?.(await answer(request));

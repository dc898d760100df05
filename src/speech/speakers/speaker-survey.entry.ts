import { on } from "node:events";
import { SAMPLE_RATE_HZ } from "../../contract/audio.ts";
import { openSpeakerModels } from "./models.ts";
import { VoiceSurvey, voiceOfEach } from "./survey.ts";
import type { SurveyRequest, SurveyResult } from "./survey-process.ts";

process.on("disconnect", () => process.exit());

let survey: VoiceSurvey | undefined;
for await (const [request] of on(process, "message") as AsyncIterable<[SurveyRequest]>) {
  const result: SurveyResult = { prints: [], voiceOfSegment: [] };
  if ("files" in request) {
    const models = await openSpeakerModels(request.files);
    // A file that is some other model fails here, and not at the first speech.
    await models.embed(new Float32Array(SAMPLE_RATE_HZ));
    survey = new VoiceSurvey(models);
  } else if ("window" in request) await survey?.hear(request.window);
  else if (survey) {
    const voices = survey.voices(request.count);
    result.prints = voices.map((voice) => voice.print);
    result.voiceOfSegment = voiceOfEach(request.segments, voices);
  }
  process.send?.(result);
}

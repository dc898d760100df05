import { availableParallelism } from "node:os";
import { setLogHandler, TranscribeModel, type TranscribeOptions } from "transcribe-cpp";
import type { Clip, Engine, Recognition } from "./engine.ts";
import type { EngineSpec } from "./protocol.ts";

/** The library names the language that it heard, but not how sure it is. */
const CHANCE_OF_OTHER_LANGUAGE = 0.005;
const MOST_TERMS = 30;
/** The library keeps Whisper's sureness to itself, and its own limits let words through for music. */
const whisperGuard = { kind: "whisper", noSpeechThold: 0.4, logprobThold: -0.5, temperatureInc: 0 } as const;

/** Any model that transcribe-cpp loads, on the GPU or the CPU. */
export async function openGgmlEngine({ path, gpu }: EngineSpec): Promise<Engine> {
  setLogHandler(() => {});
  const model = await TranscribeModel.load(path, { backend: gpu ? "auto" : "cpu" });
  const session = model.createSession({ nThreads: Math.min(8, availableParallelism()) });
  const { languages } = model.capabilities;
  // Parakeet cannot be told the language.
  const canChooseLanguage = model.arch === "whisper" && languages.length > 1;
  const takesVocabulary = model.supports("vocabulary");

  async function recognise(clip: Clip, signal: AbortSignal): Promise<Recognition> {
    const options: TranscribeOptions = { signal, timestamps: "none" };
    if (model.arch === "whisper") options.family = whisperGuard;
    if (takesVocabulary && clip.vocabulary.length > 0) options.vocabulary = clip.vocabulary.slice(0, MOST_TERMS);
    const first = await session.run(clip.samples, options);
    if (!canChooseLanguage) return { text: first.text };
    const chances = languages.map((code) => [code, code === first.language ? 1 : CHANCE_OF_OTHER_LANGUAGE] as const);
    const language = clip.chooseLanguage(new Map(chances));
    const { text } = language === first.language ? first : await session.run(clip.samples, { ...options, language });
    return { text };
  }

  return {
    backend: model.backend,
    lanes: 1,
    batchSize: 1,
    recognise: async ([clip], signal) => [await recognise(clip, signal)],
  };
}

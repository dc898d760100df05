import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { SAMPLES_PER_MS } from "../../src/contract/audio.ts";
import { findHome } from "../../src/platform/home.ts";
import type { Engine } from "../../src/speech/child/engine.ts";
import { Job, type Workshop } from "../../src/speech/child/job.ts";
import { openEngine, openSilero } from "../../src/speech/child/open.ts";
import type { EngineSpec } from "../../src/speech/child/protocol.ts";
import { Scheduler } from "../../src/speech/child/scheduler.ts";
import { engineSpec, install } from "../../src/speech/models/install.ts";
import { locateModel } from "../../src/speech/models/locate.ts";
import { toFloat } from "../../src/speech/samples.ts";

export const MODEL = "openai/whisper-base";
const STEP_SAMPLES = 64 * SAMPLES_PER_MS;

/** The child process's own parts, driven from here so that live audio need not take its real time. */
export class Ours {
  private constructor(
    private readonly engine: Engine,
    private readonly workshop: Workshop,
  ) {}

  static async open(spec?: EngineSpec): Promise<Ours> {
    const { cache } = findHome();
    const model = locateModel(cache, MODEL);
    await install(cache, model, {});
    const engine = await openEngine(spec ?? engineSpec(model, false));
    return new Ours(engine, { scheduler: new Scheduler(engine), silero: await openSilero() });
  }

  /** The bare model, with nothing cut. It takes 30 s at most. */
  async whole(pcm: Int16Array, language: string): Promise<string> {
    const clip = { samples: toFloat(pcm), vocabulary: [], chooseLanguage: () => language };
    const [{ text }] = await this.engine.recognise([clip], new AbortController().signal);
    return text;
  }

  /** Live audio comes in small steps, each when the work on the last is done, so it is cut as in real time. */
  async transcribe(pcm: Int16Array, mode: "live" | "file", languages: string[] = []): Promise<string> {
    const lines: string[] = [];
    const speakers = { known: [], firstVoiceId: 1 };
    const tracks = [{ source: "F", fromMs: 0 } as const];
    let isDone = false;
    const plan = { mode, languages, vocabulary: [], speakers, tracks, hopeless: [], wantsDrafts: false };
    const job = new Job(plan, this.workshop, async (report) => {
      if (report.type === "settled") lines.push(...report.segments.map((segment) => segment.text));
      isDone = report.type === "done";
    });
    const step = mode === "live" ? STEP_SAMPLES : pcm.length;
    for (let offset = 0; offset < pcm.length; offset += step) {
      await job.obey({ type: "audio", source: "F", pcm: pcm.subarray(offset, offset + step) });
      while (mode === "live" && !this.workshop.scheduler.isIdle) await sleep(2);
      await nextTurn();
    }
    await job.obey({ type: "end", source: "F" });
    while (!isDone) await sleep(2);
    return lines.join("\n");
  }
}

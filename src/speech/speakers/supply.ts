import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { ProductError } from "../../contract/errors.ts";
import type { Core } from "../../platform/core.ts";
import { logBug } from "../../platform/log.ts";
import type { SpeakerModelFiles } from "./models.ts";
import { surveyInChild } from "./survey-process.ts";

export const turnModel = { repo: "onnx-community/pyannote-segmentation-3.0", path: "onnx/model.onnx" };
const voiceprintModel = {
  repo: "csukuangfj/speaker-embedding-models",
  path: "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
};

/** Gives the local path of a file on the model hub, using the network only the first time. */
export type Download = (file: typeof turnModel) => Promise<string>;

const RETRY_AFTER_MS = 60_000;
const VARIABLE = "PARROTSCRIBE_VOICEPRINT_MODEL";
const OFF = "They are turned off; `parrotscribe config set speakerLabels true` turns them on.";

const problem = (message: string): ProductError => new ProductError("not_found", message);

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** Finds or downloads the speaker models. Without them everything else works, and `note` says why they are missing. */
export class SpeakerModelSupply {
  #attempt?: Promise<SpeakerModelFiles | undefined>;
  #failure?: { message: string; atMs: number };

  constructor(
    private readonly core: Core,
    private readonly download: Download,
  ) {}

  get note(): string | undefined {
    const reason = this.core.settings.current.speakerLabels ? this.#failure?.message : OFF;
    return reason && `Speaker labels are not available, so speech is labelled by its source. ${reason}`;
  }

  /** Never rejects. `signal` ends the wait, not the download. */
  async ready(signal?: AbortSignal): Promise<SpeakerModelFiles | undefined> {
    if (!this.core.settings.current.speakerLabels || signal?.aborted) return undefined;
    if (!this.#attempt || (this.#failure && performance.now() - this.#failure.atMs > RETRY_AFTER_MS)) {
      this.#failure = undefined;
      this.#attempt = this.#prepare().catch((error) => this.#fail(error));
    }
    if (!signal) return this.#attempt;
    const waiting = new AbortController();
    const aborted = once(signal, "abort", { signal: waiting.signal }).then(() => undefined);
    return Promise.race([this.#attempt, aborted]).finally(() => waiting.abort());
  }

  async #prepare(): Promise<SpeakerModelFiles> {
    const fetch = (file: typeof turnModel, remedy = "") =>
      this.download(file).catch((error) => {
        const cause = error instanceof ProductError ? error.message : `${file.repo} could not be downloaded.`;
        throw problem(`${cause} The next recording tries again${remedy}.`);
      });
    const chosen = process.env[VARIABLE];
    const voiceprintPath = chosen ? resolve(chosen) : await fetch(voiceprintModel, `, or set ${VARIABLE} to a copy`);
    const hash = await hashOf(voiceprintPath).catch(() => {
      throw problem(`The voiceprint model cannot be read. Point ${VARIABLE} at an ONNX file and restart the app.`);
    });
    const files = { turnsPath: await fetch(turnModel), voiceprintPath, hash };
    await this.#prove(files);
    return files;
  }

  /** A model runs once on its own before a recording depends on it. */
  async #prove(files: SpeakerModelFiles): Promise<void> {
    const proof = join(this.core.home.cache, "proven-voiceprint-models", files.hash);
    if (existsSync(proof)) return;
    const signal = new AbortController().signal;
    await surveyInChild({ files, track: { async *read() {} }, segments: [], known: [], signal }).catch(() => {
      throw problem(`The voiceprint model does not run. ${VARIABLE} must name CAM++ as sherpa-onnx exports it.`);
    });
    await mkdir(dirname(proof), { recursive: true });
    await writeFile(proof, "");
  }

  #fail(error: unknown): undefined {
    const message = error instanceof ProductError ? error.message : `See entry ${logBug(error)} of app.log.`;
    this.#failure = { message, atMs: performance.now() };
    this.core.events.emit({ type: "changed", topic: "status" });
    return undefined;
  }
}

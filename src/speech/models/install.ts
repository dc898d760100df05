import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { entryPath } from "../../platform/installation.ts";
import { readJsonFile, writeJsonFile } from "../../platform/json-file.ts";
import type { EngineSpec } from "../child/protocol.ts";
import { type DownloadOptions, downloadModelFile, modelFilePath, Refusal } from "./download.ts";
import { fingerprint } from "./integrity.ts";
import type { Model } from "./locate.ts";
import { whileLocked } from "./lock.ts";
import { prove } from "./proof.ts";

/** The last thing that is written, so a model that has one is whole. */
const proof = z.object({ gpuIsFaster: z.boolean(), fingerprint: z.string() });
const proofPath = (model: Model): string => join(model.folder, "proof.json");

export function isInstalled(model: Model): boolean {
  return existsSync(proofPath(model)) && existsSync(specOn(model, "cpu").path);
}

function specOn({ isCheckpoint, folder, source }: Model, device: "cpu" | "gpu"): EngineSpec {
  const gpu = device === "gpu";
  if (!isCheckpoint) return { format: "ggml", path: source, gpu };
  return gpu
    ? { format: "ggml", path: join(folder, "gpu.bin"), gpu }
    : { format: "onnx", path: join(folder, "cpu"), gpu };
}

/** How to run an installed model. */
export function engineSpec(model: Model, mayUseGpu: boolean): EngineSpec {
  return specOn(model, mayUseGpu && readProof(model)?.gpuIsFaster ? "gpu" : "cpu");
}

function readProof(model: Model): z.infer<typeof proof> | undefined {
  try {
    return readJsonFile(proofPath(model), proof, "");
  } catch {
    return undefined;
  }
}

async function fingerprintOf(model: Model): Promise<string> {
  const [cpu, gpu] = [specOn(model, "cpu").path, specOn(model, "gpu").path];
  const parts = model.isCheckpoint ? await readdir(cpu) : [];
  return fingerprint([gpu, ...parts.sort().map((file) => join(cpu, file))]);
}

/** Whether an installed model's files differ from those that passed the proof. */
export async function isDamaged(model: Model): Promise<boolean> {
  return isInstalled(model) && readProof(model)?.fingerprint !== (await fingerprintOf(model));
}

function runConverter(args: string[], signal?: AbortSignal): Promise<unknown> {
  return promisify(execFile)(process.execPath, [entryPath("convert-model"), ...args], { signal, windowsHide: true });
}

async function flush(path: string): Promise<void> {
  const file = await open(path, "r+");
  await file.sync().finally(() => file.close());
}

async function convert(model: Model, { format, path }: EngineSpec, signal?: AbortSignal): Promise<void> {
  if (!model.isCheckpoint || existsSync(path)) return;
  // A converter may outlive an app that was killed, so each has a folder of its own.
  const draft = join(model.folder, "drafts", String(process.pid));
  await rm(dirname(draft), { recursive: true, force: true });
  await mkdir(draft, { recursive: true });
  const result = format === "onnx" ? draft : join(draft, "model.bin");
  try {
    await runConverter([format, model.source, result], signal).catch((error) => {
      signal?.throwIfAborted();
      const cause = error.stdout || "the converter crashed, which it does when memory runs out";
      throw new Refusal("invalid_arguments", `${model.name} cannot be converted: ${cause}.`);
    });
    for (const file of await readdir(draft)) await flush(join(draft, file));
    await rename(result, path);
  } finally {
    await rm(dirname(draft), { recursive: true, force: true });
  }
}

/** Downloads, converts and proves a model, or does what is left of that. A damaged one is replaced. */
export async function install(cache: string, model: Model, options: DownloadOptions): Promise<void> {
  const { signal, onProgress } = options;
  const timeOn = async (device: "cpu" | "gpu") => {
    onProgress?.({ label: `Preparing ${model.name} for the ${device.toUpperCase()}`, done: 0, unit: "items" });
    await convert(model, specOn(model, device), signal);
    return prove(model.name, specOn(model, device), signal);
  };
  await whileLocked(model.folder, signal, async () => {
    if (await isDamaged(model)) await remove(cache, model);
    if (isInstalled(model)) return;
    for (const file of model.downloads) {
      // The settings beside the weights are too small for a progress bar.
      await downloadModelFile(cache, file, file.file.endsWith(".json") ? { signal } : options);
    }
    await mkdir(model.folder, { recursive: true });
    const cpuMs = await timeOn("cpu");
    const gpuMs = await runConverter(["find-gpu"], signal)
      .then(() => timeOn("gpu"))
      .catch(() => Number.POSITIVE_INFINITY);
    signal?.throwIfAborted();
    writeJsonFile(proofPath(model), { gpuIsFaster: gpuMs < cpuMs, fingerprint: await fingerprintOf(model) });
    if (model.isCheckpoint) await removeDownloads(cache, model);
  });
}

async function removeDownloads(cache: string, model: Model): Promise<void> {
  const paths = model.downloads.map((file) => modelFilePath(cache, file));
  for (const path of paths.flatMap((path) => [path, `${path}.part`])) await rm(path, { force: true });
}

async function remove(cache: string, model: Model): Promise<void> {
  await rm(proofPath(model), { force: true });
  await rm(model.folder, { recursive: true, force: true });
  await removeDownloads(cache, model);
}

/** Leaves a model on the owner's disk alone, and removes only what was made from it. */
export function uninstall(cache: string, model: Model): Promise<void> {
  return whileLocked(model.folder, undefined, () => remove(cache, model));
}

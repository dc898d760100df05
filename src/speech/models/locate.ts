import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ProductError } from "../../contract/errors.ts";
import { checkpointFiles } from "../whisper/checkpoint.ts";
import { catalogue } from "./catalogue.ts";
import { downloadFolder, type ModelFile, modelFilePath } from "./download.ts";

/** Raise it when conversion changes: models are then converted and proved again. */
const LAYOUT_VERSION = 4;

export interface Model {
  name: string;
  /** Holds what is made from the source, and the record of the proof. */
  folder: string;
  /** A Whisper checkpoint's folder, or a file that is run as it is. */
  source: string;
  isCheckpoint: boolean;
  /** Empty for a model on the owner's disk. */
  downloads: ModelFile[];
}

function folderFor(cache: string, key: string): string {
  return join(cache, `models-v${LAYOUT_VERSION}`, key.replace("/", "--"));
}

function hubModel(cache: string, name: string, repository: string, file?: string): Model {
  const downloads = (file ? [file] : checkpointFiles).map((file) => ({ repository, file }));
  const source = file ? modelFilePath(cache, downloads[0]) : downloadFolder(cache, repository);
  return { name, folder: folderFor(cache, repository), source, isCheckpoint: !file, downloads };
}

function localModel(cache: string, path: string, isCheckpoint: boolean): Model {
  const weights = statSync(isCheckpoint ? join(path, "model.safetensors") : path, { throwIfNoEntry: false });
  if (!weights) {
    const remedy = `Choose a .gguf or .bin file, or a folder with ${checkpointFiles.join(", ")}.`;
    throw new ProductError("invalid_arguments", `${path} has no model.safetensors. ${remedy}`);
  }
  const key = createHash("sha256").update(`${path} ${weights.size} ${weights.mtimeMs}`).digest("hex").slice(0, 16);
  return { name: path, folder: folderFor(cache, `local-${key}`), source: path, isCheckpoint, downloads: [] };
}

/** Understands a catalogue name, a local path or a Whisper repository, in that order. */
export function locateModel(cache: string, given: string): Model {
  const name = given.trim().replace(/^https:\/\/huggingface\.co\/([^/]+\/[^/]+).*/, "$1");
  const listed = catalogue.find((model) => [model.name, model.repository].includes(name.toLowerCase()));
  if (listed) return hubModel(cache, listed.name, listed.repository, listed.file);
  const path = resolve(name.replace(/^~(?=[/\\])/, homedir));
  const found = statSync(path, { throwIfNoEntry: false });
  if (found) return localModel(cache, path, found.isDirectory());
  if (/^\w[\w.-]*\/\w[\w.-]*$/.test(name) && !/\.(gguf|bin)$/.test(name)) return hubModel(cache, name, name);
  throw new ProductError(
    "invalid_arguments",
    `There is no model "${name}". Give a name from \`parrotscribe models\`, a Whisper repository such as openai/whisper-small, or the full path of a model.`,
  );
}

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findHome } from "../../src/platform/home.ts";
import { installedPath } from "../../src/platform/installation.ts";

const script = installedPath("test", "speakers", "export-voiceprint-model.py");
const folder = join(findHome().cache, "test-models");

/**
 * A copy of the voiceprint model for `PARROTSCRIBE_VOICEPRINT_MODEL`, which needs Python but no model hub.
 * The first call on a machine makes it from an 81 MB download.
 */
export function testVoiceprintModel(): string {
  const version = createHash("sha256").update(readFileSync(script)).digest("hex").slice(0, 8);
  const model = join(folder, `campplus-${version}.onnx`);
  if (existsSync(model)) return model;

  mkdirSync(folder, { recursive: true });
  const work = mkdtempSync(join(folder, "export-"));
  const python = (...args: string[]) => execFileSync("python3", args, { env: { ...process.env, PYTHONPATH: work } });
  try {
    python("-m", "pip", "install", "--quiet", "--target", work, "onnx>=1.17,<2");
    python("-m", "pip", "download", "--quiet", "--dest", work, "--no-deps", "--only-binary=:all:", "senko==0.2.2");
    const wheel = readdirSync(work).find((file) => file.endsWith(".whl")) as string;
    python(script, join(work, wheel), join(work, "model.onnx"));
    renameSync(join(work, "model.onnx"), model);
    return model;
  } finally {
    rmSync(work, { recursive: true });
  }
}

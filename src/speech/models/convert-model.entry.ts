import { Checkpoint } from "../whisper/checkpoint.ts";
import { convertToGgml } from "../whisper/to-ggml.ts";
import { convertToOnnx } from "../whisper/to-onnx.ts";

// A process of its own, because conversion takes seconds and much memory, and a GPU driver may crash.
const [task, source, target] = process.argv.slice(2);

async function hasGpu(): Promise<boolean> {
  const devices = await (await import("transcribe-cpp")).getAvailableBackendsAsync();
  return devices.some(({ deviceType }) => deviceType === "gpu" || deviceType === "igpu");
}

try {
  if (task === "find-gpu") process.exitCode = (await hasGpu()) ? 0 : 1;
  else if (task === "ggml") convertToGgml(new Checkpoint(source), target);
  else convertToOnnx(new Checkpoint(source), target);
} catch (error) {
  process.stdout.write((error as Error).message);
  process.exitCode = 1;
}

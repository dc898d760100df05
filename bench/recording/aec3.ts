import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { joinPcm, toPcm } from "../../src/audio/pcm.ts";
import { SAMPLE_RATE_HZ } from "../../src/contract/audio.ts";
import { findHome } from "../../src/platform/home.ts";
import { toFloat } from "../../src/speech/samples.ts";

const PACKAGE = "@ennuicastr/webrtcaec3.js";
const FRAME = SAMPLE_RATE_HZ / 100;

/** The microphone after WebRTC's echo canceller, run at the 48 kHz that its port asks for. */
export async function cancelWithAec3(microphone: Int16Array, far: Int16Array): Promise<Int16Array> {
  const folder = join(findHome().cache, "peers", "aec3");
  if (!existsSync(join(folder, "node_modules", PACKAGE))) {
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", `${PACKAGE}@0.3.0`]);
  }
  const { AEC3 } = await createRequire(join(folder, "package.json"))(PACKAGE)();
  const canceller = new AEC3(48_000, 1, 1);
  const rates = { sampleRateIn: SAMPLE_RATE_HZ, sampleRateOut: SAMPLE_RATE_HZ };
  const cleaned: Int16Array[] = [];
  for (let at = 0; at + FRAME <= microphone.length; at += FRAME) {
    canceller.analyze([toFloat(far.subarray(at, at + FRAME))], rates);
    const heard = [toFloat(microphone.subarray(at, at + FRAME))];
    const output = [new Float32Array(canceller.processSize(heard, rates))];
    canceller.process(output, heard, rates);
    cleaned.push(toPcm(output[0]));
  }
  canceller.free();
  return joinPcm(cleaned);
}

import type { LiveSource } from "../../capture.ts";
import { DEFAULT_DEVICE } from "../protocol.ts";
import { type Backend, SoundProblem } from "./backend.ts";

const microphones = async (): Promise<Backend> => (await import("./microphones.ts")).microphoneBackend;

async function linuxBackend(source: LiveSource): Promise<Backend> {
  const { PulseBackend } = await import("./pulse.ts");
  let pulse: InstanceType<typeof PulseBackend> | undefined;
  try {
    pulse = new PulseBackend();
    pulse.connect();
    return pulse;
  } catch {
    // A server that is named, or that is the only way to the source, is waited for.
    if (pulse && (source === "S" || process.env.PULSE_SERVER)) return pulse;
    if (source === "S") {
      throw new SoundProblem(
        "System audio needs PipeWire or PulseAudio, with libpulse. Install them to record both sides.",
        true,
      );
    }
    const direct = await microphones().catch(() => undefined);
    if (pulse && !direct?.list("M").length) return pulse;
    return direct ?? microphones();
  }
}

export async function chooseBackend(source: LiveSource, wanted?: string): Promise<Backend> {
  if (process.platform !== "darwin" && process.platform !== "win32") return linuxBackend(source);
  if (source === "M") return microphones();
  if (process.platform === "win32") return (await import("./windows.ts")).windowsSystemBackend;
  const { macSystemBackend, noTaps } = await import("./macos.ts");
  if (wanted === DEFAULT_DEVICE && !macSystemBackend.hasTaps) throw noTaps;
  return macSystemBackend;
}

import type { Capture, Deliver, LiveSource, SourceReport } from "./capture.ts";
import { EchoGuard } from "./echo/echo-guard.ts";

const COPY_PROBLEM =
  "System audio gives the same sound as the microphone, so it is left out. Turn off any loopback of the microphone, or choose other devices from `parrotscribe devices`.";

/** Stands between the devices and everything that is kept: it mutes, and it cancels echo. */
export class Conditioner {
  isMuted = false;
  #guard: EchoGuard | undefined;

  constructor(private readonly capture: Capture) {}

  report(source: LiveSource): SourceReport {
    const report = this.capture.report(source);
    const { device, health } = report;
    if (source === "M" && this.isMuted && health !== "off") return { health: "muted", device };
    if (source === "S" && this.#guard?.isSystemTheMicrophone && health === "ok") {
      return { health: "unavailable", device, problem: COPY_PROBLEM, isUrgent: true };
    }
    return report;
  }

  async run(deliver: Deliver, signal: AbortSignal): Promise<void> {
    const guard = this.capture.sources.length > 1 ? new EchoGuard(deliver) : undefined;
    this.#guard = guard;
    try {
      await this.capture.run((source, samples) => {
        const kept = source === "M" && this.isMuted ? new Int16Array(samples.length) : samples;
        if (!guard) deliver(source, kept);
        else if (source === "M") guard.addMicrophone(samples, kept);
        else guard.addSystem(samples);
      }, signal);
    } finally {
      guard?.flush();
    }
  }
}

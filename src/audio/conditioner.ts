import type { Capture, Deliver, LiveSource, SourceReport } from "./capture.ts";

/** Stands between the devices and everything that is kept. */
export class Conditioner {
  isMuted = false;

  constructor(private readonly capture: Capture) {}

  report(source: LiveSource): SourceReport {
    const report = this.capture.report(source);
    return source === "M" && this.isMuted && report.health !== "off"
      ? { health: "muted", device: report.device }
      : report;
  }

  run(deliver: Deliver, signal: AbortSignal): Promise<void> {
    return this.capture.run((source, samples) => {
      deliver(source, source === "M" && this.isMuted ? new Int16Array(samples.length) : samples);
    }, signal);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLES_PER_MS } from "../../contract/audio.ts";
import { ProductError } from "../../contract/errors.ts";
import type { Capture, Deliver, LiveSource, SourceReport } from "../capture.ts";
import { SteadyClock } from "./clock.ts";
import { DeviceSource } from "./device-source.ts";
import { missingProblem } from "./remedies.ts";
import { TICK_MS, TimeLine } from "./time-line.ts";

const OPEN_WAIT_MS = 15_000;
const SECOND_SOURCE_WAIT_MS = 1000;
// After a longer sleep the meeting is over, and whoever opens the laptop does not expect to be recorded.
const LONGEST_SLEEP_MS = 15 * 60_000;

/** For each source to record, a device's name or "default". */
export type ChosenDevices = Partial<Record<LiveSource, string>>;

export class DeviceCapture implements Capture {
  sources: LiveSource[] = [];
  readonly #clock = new SteadyClock();
  readonly #inputs: { device: DeviceSource; line: TimeLine }[];
  /** What arrives before there is a session to keep it in. */
  readonly #early: Parameters<Deliver>[] = [];
  #deliver: Deliver = (...delivery) => this.#early.push(delivery);
  #startMs: number | undefined;

  private constructor(chosen: ChosenDevices) {
    this.#inputs = (["M", "S"] as const).flatMap((source) => {
      if (chosen[source] === undefined) return [];
      const line = new TimeLine((samples) => this.#deliver(source, samples));
      const device = new DeviceSource(source, chosen[source], (samples) => {
        this.#startMs ??= this.#clock.now() - samples.length / SAMPLES_PER_MS;
        line.push(samples, this.#clock.now() - this.#startMs);
      });
      return { device, line };
    });
  }

  /** Resolves when each source flows or has failed. Those that failed are tried again for as long as it runs. */
  static async open(chosen: ChosenDevices): Promise<DeviceCapture> {
    const capture = new DeviceCapture(chosen);
    const devices = capture.#inputs.map(({ device }) => device);
    const isSettled = ({ hasFlowed, news }: DeviceSource): boolean =>
      hasFlowed || (news !== undefined && news.kind !== "opened");
    const deadlineMs = capture.#clock.now() + OPEN_WAIT_MS;
    const isLate = (): boolean =>
      capture.#clock.now() > (capture.#startMs === undefined ? deadlineMs : capture.#startMs + SECOND_SOURCE_WAIT_MS);
    while (!devices.every(isSettled) && !isLate()) await sleep(10);
    capture.sources = devices.filter(({ news }) => news?.kind !== "unavailable").map(({ source }) => source);
    return capture;
  }

  /** Why this is not worth recording, if so. */
  get failure(): string | undefined {
    const devices = this.#inputs.map(({ device }) => device);
    const missing = devices.find(({ news }) => news?.kind === "missing");
    if (missing) return missingProblem(missing.source, missing.wanted);
    if (devices.some(({ hasFlowed }) => hasFlowed)) return undefined;
    const [{ source, news }] = devices;
    const absent = `No ${source === "M" ? "microphone" : "sound output"} gives audio. Connect one, check \`parrotscribe devices\`, and try again.`;
    return (news && "problem" in news && news.problem) || absent;
  }

  report(source: LiveSource): SourceReport {
    return this.#inputs.find(({ device }) => device.source === source)?.device.report ?? { health: "off" };
  }

  async run(deliver: Deliver, signal: AbortSignal): Promise<void> {
    this.#deliver = deliver;
    try {
      for (const delivery of this.#early.splice(0)) deliver(...delivery);
      for (let tickedMs = this.#clock.now(); !signal.aborted; ) {
        await sleep(TICK_MS);
        this.#clock.noticeSleep();
        const nowMs = this.#clock.now();
        if (nowMs - tickedMs > LONGEST_SLEEP_MS) {
          this.#deliver = () => {};
          throw new ProductError(
            "capture_failed",
            "The recording stopped because the computer slept for more than 15 minutes.",
          );
        }
        tickedMs = nowMs;
        for (const { device, line } of this.#inputs) {
          device.tick();
          if (this.#startMs !== undefined && this.sources.includes(device.source)) line.tick(nowMs - this.#startMs);
        }
      }
    } finally {
      await this.close();
      for (const { line } of this.#inputs) line.flush();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#inputs.map(({ device }) => device.close()));
  }
}

/** Resolves once audio flows from at least one source. */
export async function openDevices(chosen: ChosenDevices): Promise<Capture> {
  const capture = await DeviceCapture.open(chosen);
  const { failure } = capture;
  if (!failure) return capture;
  await capture.close();
  throw new ProductError("capture_failed", failure);
}

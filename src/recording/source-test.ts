import type { SourceReport } from "../audio/capture.ts";
import { Conditioner } from "../audio/conditioner.ts";
import { type ChosenDevices, DeviceCapture } from "../audio/devices/device-capture.ts";
import type { Events } from "../platform/events.ts";
import { Bell } from "./bell.ts";
import { LEVELS_EVERY_MS, LevelMeter } from "./level-meter.ts";

/** Listens to the devices for a while, sending their levels and keeping nothing. */
export async function testSources(
  events: Events,
  devices: ChosenDevices,
  seconds: number,
  signal: AbortSignal,
): Promise<SourceReport[]> {
  const conditioner = new Conditioner(await DeviceCapture.open(devices));
  const meter = new LevelMeter(events);
  const stopping = new AbortController();
  const ticker = setInterval(() => meter.send(), LEVELS_EVERY_MS);
  const running = conditioner.run((source, samples) => meter.add(source, samples), stopping.signal);
  try {
    await Promise.race([running, new Bell().wait(signal, seconds * 1000)]);
    return [conditioner.report("M"), conditioner.report("S")];
  } finally {
    clearInterval(ticker);
    stopping.abort();
    await running;
  }
}

import type { OutputOf } from "../../contract/operations.ts";
import type { LiveSource } from "../capture.ts";
import type { Device } from "./protocol.ts";
import { startWorker } from "./worker.ts";

const PATIENCE_MS = 15_000;

async function listFor(source: LiveSource): Promise<{ devices: Omit<Device, "id">[]; problem?: string }> {
  let devices: Device[] | undefined;
  let problem = "The sound system did not answer. Check that other programs can record.";
  const worker = startWorker({ task: "list", source }, (news) => {
    if (news.kind === "devices") devices = news.devices;
    if ("problem" in news) problem = news.problem ?? problem;
  });
  const timer = setTimeout(worker.kill, PATIENCE_MS);
  await worker.ended;
  clearTimeout(timer);
  return devices ? { devices: devices.map(({ name, isDefault }) => ({ name, isDefault })) } : { devices: [], problem };
}

export async function listDevices(): Promise<OutputOf<"list_devices">> {
  const [microphones, system] = await Promise.all([listFor("M"), listFor("S")]);
  return {
    microphones: microphones.devices,
    systemAudio: system.devices,
    problem: microphones.problem ?? system.problem,
  };
}

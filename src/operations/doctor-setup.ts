import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { listDevices } from "../audio/devices/list-devices.ts";
import type { HostId } from "../contract/hosts.ts";
import { listProfiles } from "../hosts/credentials.ts";
import { profileIn } from "../hosts/launch.ts";
import type { Remark } from "../library/doctor/findings.ts";
import type { Context } from "./context.ts";

const ok = (message: string): Remark => ({ status: "ok", message });
const warning = (message: string): Remark => ({ status: "warning", message });

/** A computer that only imports and searches needs no devices, so a missing one is a warning. */
export async function checkDevices({ app }: Context): Promise<Remark[]> {
  const { problem, microphones, systemAudio } = await listDevices();
  const { current } = app.settings;
  const sources = [
    ["microphone", microphones, current.microphone],
    ["system audio", systemAudio, current.systemAudio],
  ] as const;
  const remarks = sources.map(([source, devices, chosen]) => {
    const device =
      chosen === "default"
        ? (devices.find(({ isDefault }) => isDefault) ?? devices[0])
        : devices.find(({ name }) => name.toLowerCase() === chosen.toLowerCase());
    if (device) return ok(`The ${source} is "${device.name}".`);
    if (devices.length > 0)
      return warning(
        `The chosen ${source}, "${chosen}", is not connected. \`parrotscribe devices\` lists those that are.`,
      );
    return warning(`There is no ${source}. ${problem ?? "Connect a device."}`);
  });
  const hasFfmpeg = await once(spawn("ffmpeg", ["-version"], { stdio: "ignore", windowsHide: true }), "exit").then(
    ([code]) => code === 0,
    () => false,
  );
  return hasFfmpeg
    ? remarks
    : [...remarks, warning("Without ffmpeg, WAV is the only audio that can be imported. Install it for the rest.")];
}

export function checkModels({ app: { speech } }: Context): Remark[] {
  const { model, state, problem, note } = speech.status();
  const byState: Record<typeof state, Remark> = {
    ready: ok(`${model} is installed.`),
    downloading: ok(`${model} is downloading.`),
    missing: warning(`${model} is not downloaded yet. Run \`parrotscribe models download\` before your first meeting.`),
    error: {
      status: "problem",
      message: problem ?? `${model} does not work. Choose another with \`parrotscribe models\`.`,
    },
  };
  return [byState[state], ...[note, speech.speakerModels.note].flatMap((message) => (message ? warning(message) : []))];
}

/** It only reads: a test call would count as the client's use, and keep an idle connection alive. */
async function checkHosts({ app: { home, access } }: Context): Promise<Remark[]> {
  const [{ ConfigFile }, { hosts }] = await Promise.all([
    import("../hosts/config-file.ts"),
    import("../hosts/known-hosts.ts"),
  ]);
  return listProfiles(home).flatMap(({ id, host, configFiles, programs }) => {
    const { name, section } = hosts[host as HostId];
    const faults = [
      !access.clients.find(id) && "its access has ended",
      !configFiles.some((file) => profileIn(new ConfigFile(file, section).entry, home) === id) &&
        "its configuration no longer has the entry",
      !programs.every((program) => existsSync(program)) && "the program that it starts has moved",
    ];
    const fault = faults.find(Boolean);
    return fault
      ? warning(`${name} cannot connect: ${fault}. Run \`parrotscribe connect ${host}\`.`)
      : ok(`${name} is connected.`);
  });
}

export async function checkConnections(context: Context): Promise<Remark[]> {
  const { enabled, problem } = context.app.mcp.status;
  const { length } = context.app.access.clients.list();
  if (problem) return [{ status: "problem", message: problem }];
  if (enabled) return [ok(`MCP is on. Clients: ${length}.`), ...(await checkHosts(context))];
  return [
    length > 0 ? warning("MCP is off, so no AI app can connect. Run `parrotscribe mcp enable`.") : ok("MCP is off."),
  ];
}

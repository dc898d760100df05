// One source's worker. Device libraries block, and may hang or crash as hardware comes and goes: here that costs a restart.
import { writeSync } from "node:fs";
import { SoundProblem } from "./backends/backend.ts";
import { chooseBackend } from "./backends/choose.ts";
import { follow, type Outlet } from "./follow.ts";
import { REQUEST_VARIABLE, type WorkerRequest } from "./protocol.ts";

function write(descriptor: number, bytes: Uint8Array): void {
  try {
    for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done);
  } catch {
    // The app is gone, and the microphone must go off with it.
    process.exit(0);
  }
}

const outlet: Outlet = {
  audio: (bytes) => write(1, bytes),
  news: (news) => write(2, Buffer.from(`\n${JSON.stringify(news)}\n`)),
};

process.title = "parrotscribe capture";
const request: WorkerRequest = JSON.parse(process.env[REQUEST_VARIABLE] as string);
try {
  if (request.task === "capture") await follow(await chooseBackend(request.source, request.wanted), request, outlet);
  else outlet.news({ kind: "devices", devices: (await chooseBackend(request.source)).list(request.source) });
} catch (error) {
  const problem = error instanceof SoundProblem ? error.message : undefined;
  const isPermanent = error instanceof SoundProblem && error.isPermanent;
  outlet.news(problem && isPermanent ? { kind: "unavailable", problem } : { kind: "lost", problem });
}
process.exit(0);

import { openSpeakerModels, type SpeakerModelFiles, type SpeakerModels } from "../speakers/models.ts";
import { Job, type Workshop } from "./job.ts";
import { openEngine, openSilero } from "./open.ts";
import type { Command, JobPlan, Report } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";

/** More than the batches that can be under way when a crash comes. */
const WARY_CLIPS = 40;
const HUNG_AFTER_MS = 180_000;

const jobs = new Map<number, Promise<Job>>();
const speakerModels = new Map<string, Promise<SpeakerModels | undefined>>();
let workshop: Promise<Workshop>;

/** An ordinary exit would wait for native code that may never return. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

function send(report: Report): Promise<void> {
  return new Promise((resolve) => process.send?.(report, undefined, undefined, () => resolve()));
}

function dieIfHung<Result>(work: Promise<Result>): Promise<Result> {
  const timer = setTimeout(die, HUNG_AFTER_MS);
  return work.finally(() => clearTimeout(timer));
}

async function load({ spec, afterCrash }: Command & { type: "load" }): Promise<Workshop> {
  try {
    const [engine, silero] = await dieIfHung(Promise.all([openEngine(spec), openSilero()]));
    const scheduler = new Scheduler(engine, dieIfHung);
    if (afterCrash) scheduler.waryClips = WARY_CLIPS;
    await send({ type: "loaded", backend: engine.backend });
    return { scheduler, silero };
  } catch (error) {
    // No speech has been heard yet, so the message cannot hold any.
    await send({ type: "unloadable", reason: (error as Error).message });
    throw error;
  }
}

/** Without its speaker models a job still gives words. */
function speakerModelsFor(files: SpeakerModelFiles): Promise<SpeakerModels | undefined> {
  const models = speakerModels.get(files.hash) ?? openSpeakerModels(files).catch(() => undefined);
  speakerModels.set(files.hash, models);
  return models;
}

async function start(jobId: number, plan: JobPlan): Promise<Job> {
  const [tools, speakerModels] = await Promise.all([
    workshop,
    plan.speakerFiles && speakerModelsFor(plan.speakerFiles),
  ]);
  return new Job(plan, { ...tools, speakerModels }, (report) => send({ ...report, jobId }));
}

async function obey(command: Command): Promise<void> {
  if (command.type === "load") workshop = load(command);
  else if (command.type === "live") (await workshop).scheduler.isLive = command.isLive;
  else if (command.type === "start") jobs.set(command.jobId, start(command.jobId, command.plan));
  else {
    const job = jobs.get(command.jobId);
    if (command.type === "cancel") jobs.delete(command.jobId);
    await (await job)?.obey(command);
  }
}

process.on("message", obey);
process.on("disconnect", die);
process.on("uncaughtException", die);
// Ctrl+C reaches the whole process group, but the app still needs us for a recording's last words.
process.on("SIGINT", () => {});

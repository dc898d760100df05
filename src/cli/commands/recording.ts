import { resolve } from "node:path";
import type { Command } from "commander";
import type { OwnerClient } from "../../client/owner-client.ts";
import { clock } from "../../contract/dates.ts";
import { ProductError } from "../../contract/errors.ts";
import type { InputOf, OutputOf } from "../../contract/operations.ts";
import { findHome } from "../../platform/home.ts";
import { runningApp } from "../app-process.ts";
import { listArgument, numberArgument } from "../arguments.ts";
import { connect, connectToApp } from "../connect.ts";
import { followLive } from "../follow-live.ts";
import { type Reporting, remark, report, reportingCommand, table } from "../output.ts";
import { withProgress } from "../progress.ts";
import { confirmOrStop } from "../prompts.ts";
import { socketClient } from "../socket-client.ts";
import { modelArgument } from "./models.ts";

interface StartOptions extends Reporting {
  title?: string;
  language?: string;
  sources?: InputOf<"start_recording">["sources"];
  micFile?: string;
  systemFile?: string;
  speed?: number;
}

/** For commands that make no sense unless the app runs already. */
async function runningClient(): Promise<OwnerClient> {
  const client = socketClient(findHome());
  // This gives up, with the remedy, on an app that is suspended.
  await runningApp(client);
  return client;
}

function sourceRows(sources: OutputOf<"get_status">["sources"]): string[][] {
  return sources.flatMap(({ source, health, device, problem }) => [
    [source === "system" ? "System audio" : "Microphone", device ? `${health} (${device})` : health],
    ...(problem ? [["", problem]] : []),
  ]);
}

function describeStatus(status: OutputOf<"get_status">): string {
  const { state, sessionId, elapsedSeconds = 0, isFinishing, sources, problem, backlogSeconds } = status;
  const rows = [
    ["State", isFinishing ? `${state} (stopped, with speech still to transcribe)` : state],
    ["Problem", sources.some((source) => source.problem === problem) ? undefined : problem],
    ["Session", sessionId && `${sessionId}, ${clock(elapsedSeconds * 1000)}`],
    ["Last stop", status.stopReason],
    ...(sessionId ? sourceRows(sources) : []),
    ["Backlog", backlogSeconds >= 1 ? clock(backlogSeconds * 1000) : undefined],
    ["Library", status.library],
    ["Model", status.model],
    ["", status.modelNote === problem ? undefined : status.modelNote],
    ["Speakers", status.speakerNote],
  ];
  return table(rows.filter((row): row is string[] => Boolean(row[1])));
}

function describeDevices({ microphones, systemAudio, problem }: OutputOf<"list_devices">): string {
  const lines = (devices: typeof microphones): string[] =>
    devices.length > 0 ? devices.map(({ name, isDefault }) => `  ${name}${isDefault ? " (default)" : ""}`) : ["  none"];
  return [
    "Microphones",
    ...lines(microphones),
    "System audio",
    ...lines(systemAudio),
    ...(problem ? [problem] : []),
  ].join("\n");
}

async function start({ json, title, language, sources, micFile, systemFile, speed }: StartOptions): Promise<void> {
  const playsFiles = micFile !== undefined || systemFile !== undefined;
  if (playsFiles ? sources : speed !== undefined) {
    throw new ProductError(
      "invalid_arguments",
      "--speed goes with --mic-file or --system-file, and --sources goes without them.",
    );
  }
  const client = await connect();
  const files = { micFile: micFile && resolve(micFile), systemFile: systemFile && resolve(systemFile), speed };
  const started = await (playsFiles
    ? client.call("play_files", { title, language, ...files })
    : client.call("start_recording", { title, language, sources }));
  report(
    { json },
    started,
    ({ sessionId, alreadyLive }) => `${alreadyLive ? "Already recording" : "Recording"} ${sessionId}`,
  );
  if (started.problem) remark(started.problem);
}

function recordCommands(record: Command): void {
  reportingCommand(record, "start", "start recording the microphone and system audio")
    .option("--title <title>", "the session's title")
    .option("--language <code>", "the spoken language, such as en; detected when left out")
    .option("--sources <list>", "microphone, system or both, with a comma", listArgument)
    .option("--mic-file <file>", "play a file in place of the microphone, and stop at its end")
    .option("--system-file <file>", "play a file in place of system audio, and stop at its end")
    .option("--speed <factor>", "play the files this many times as fast", numberArgument)
    .action(start);

  reportingCommand(record, "stop [id]", "stop recording, and wait until all speech is stored").action(
    async (sessionId: string | undefined, options: Reporting) => {
      const stopped = await (await runningClient()).call("stop_recording", { sessionId });
      report(options, stopped, (result) =>
        result.sessionId ? `Stopped ${result.sessionId}` : "Nothing is being recorded.",
      );
    },
  );

  for (const muted of [true, false]) {
    record
      .command(muted ? "mute" : "unmute")
      .description(muted ? "record silence in place of the microphone" : "record the microphone again")
      .action(async () => {
        await (await runningClient()).call("set_muted", { muted });
        remark(muted ? "The microphone is muted." : "The microphone is on.");
      });
  }
}

export function recordingCommands(program: Command): void {
  reportingCommand(program, "status", "say what the app is doing; fails when it is not running").action(
    async (options: Reporting) => report(options, await (await runningClient()).call("get_status", {}), describeStatus),
  );

  recordCommands(program.command("record").description("start, stop or mute a recording"));

  program
    .command("live")
    .description("follow the current recording's text until it ends, or show the latest one's")
    .option("--json", "print each segment as a line of JSON")
    .option("--wait", "when nothing is being recorded, wait for the next recording")
    .action(async (options) => followLive(await connect(), options));

  reportingCommand(program, "devices", "list the microphones and the outputs that system audio can come from")
    .option("--test", "listen to the chosen devices for five seconds, keeping nothing, and report their health")
    .action(async (options: Reporting & { test?: boolean }) => {
      const { client } = await connectToApp();
      if (options.test)
        report(options, await client.call("test_sources", {}), ({ sources }) => table(sourceRows(sources)));
      else report(options, await client.call("list_devices", {}), describeDevices);
    });

  reportingCommand(program, "transcribe <id>", "replace a session's transcript with a new one from its audio")
    .option("--model <model>", "the speech model to use this once", modelArgument)
    .option("--language <code>", "the spoken language, such as en")
    .option("--yes", "do not ask")
    .action(async (sessionId: string, options: Reporting & { model?: string; language?: string; yes?: boolean }) => {
      const client = await connect();
      const { title } = await client.call("get_session", { sessionId });
      await confirmOrStop(options, `Replace the transcript of "${title}", with any corrections made to it?`);
      const input = { sessionId, model: options.model, language: options.language };
      const session = await withProgress((call) => client.call("transcribe_again", input, call));
      report(options, session, () => `Transcribed ${sessionId} again`);
    });
}

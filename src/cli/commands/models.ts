import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { connectToApp } from "../connect.ts";
import { type Reporting, remark, report, reportingCommand, table } from "../output.ts";
import { withProgress } from "../progress.ts";
import { confirmOrStop } from "../prompts.ts";

/** The app has another working folder. A bare word is a catalogue name even if a file has that name. */
export function modelArgument(name: string): string {
  return /[./\\]/.test(name) && existsSync(name) ? resolve(name) : name;
}

const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join("\n");

async function list(options: Reporting): Promise<void> {
  const result = await (await connectToApp()).client.call("list_models", {});
  const rows = result.models.map(({ name, downloadBytes, downloaded, description }) => [
    name === result.model ? "*" : "",
    name,
    downloaded ? "downloaded" : `${Math.round(downloadBytes / 1e6)} MB`,
    description,
  ]);
  const state = result.backend ? `loaded on ${result.backend}` : result.state.replace("missing", "not downloaded yet");
  report(options, result, () =>
    lines(table(rows), `\nIn use: ${result.model} (${state})`, result.note, result.problem),
  );
}

async function prepare(model: string | undefined) {
  const { client } = await connectToApp();
  return { client, result: await withProgress((progress) => client.call("prepare_model", { model }, progress)) };
}

export function modelCommands(program: Command): void {
  const models = program.command("models").description("list, download, choose or remove speech models");
  reportingCommand(models, "list", "show the catalogue and the model in use", { isDefault: true }).action(list);

  reportingCommand(models, "download", "download and test a model")
    .argument("[model]", "by default the one in use", modelArgument)
    .action(async (model: string | undefined, options: Reporting) => {
      const { result } = await prepare(model);
      report(options, result, () => lines(`${result.model} is ready.`, result.note));
    });

  reportingCommand(models, "use", "download a model, and use it from now on")
    .argument("<model>", '"auto", a catalogue name, a Whisper repository or a local path', modelArgument)
    .action(async (model: string, options: Reporting) => {
      const { client, result } = await prepare(model);
      await client.call("update_settings", { model });
      const inUse = await client.call("list_models", {});
      if (inUse.model !== result.model)
        remark(`PARROTSCRIBE_MODEL keeps ${inUse.model} in use until the app restarts.`);
      report(options, result, () => lines(`The speech model is ${result.model}.`, result.note));
    });

  models
    .command("remove")
    .description("free the space that a model takes")
    .argument("<model>", "as given to download", modelArgument)
    .option("-y, --yes", "do not ask")
    .action(async (model: string, options: { yes?: boolean }) => {
      await confirmOrStop(options, `Remove ${model}? Using it again will download it again.`);
      await (await connectToApp()).client.call("remove_model", { model });
    });
}

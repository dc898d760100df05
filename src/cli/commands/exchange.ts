import { extname } from "node:path";
import { type Command, Option } from "commander";
import { ProductError } from "../../contract/errors.ts";
import { exportFormats } from "../../contract/export-formats.ts";
import type { ExportFormat, ImportOptions } from "../../contract/operations/keeping.ts";
import { numberArgument, wholePath } from "../arguments.ts";
import { connect } from "../connect.ts";
import { plural, type Reporting, remark, report, reportingCommand } from "../output.ts";
import { withProgress } from "../progress.ts";
import { sessionTable } from "../session-listing.ts";
import { modelArgument } from "./models.ts";

function remarkOnFiles(entries: { file: string; message: string }[]): void {
  for (const { file, message } of entries) remark(`${file}: ${message}`);
}

async function importFiles(
  files: string[],
  { json, speakers, ...options }: Reporting & ImportOptions & { speakers?: number },
): Promise<void> {
  const client = await connect();
  const input = { ...options, speakerCount: speakers, paths: files.map(wholePath) };
  const imported = await withProgress((progress) => client.call("import_files", input, progress));
  report({ json }, imported, ({ sessions }) => sessionTable(sessions));
  remarkOnFiles([...imported.notes, ...imported.failures]);
  if (imported.failures.length > 0) {
    throw new ProductError("invalid_arguments", `${plural(imported.failures.length, "file")} could not be imported.`);
  }
}

interface ExportOptions extends Reporting {
  all?: boolean;
  format?: ExportFormat;
  output?: string;
  overwrite?: boolean;
}

function formatOf({ format, output = "", all, json }: ExportOptions): ExportFormat {
  const extension = extname(output).toLowerCase();
  const named = format ?? exportFormats.find((known) => extension === `.${known}`);
  if (named) return named;
  if (!all && /^\.(docx?|pdf|rtf|odt|html?|csv|xlsx|mp[34]|m4a|flac|ogg|opus|zip)$/.test(extension)) {
    throw new ProductError(
      "invalid_arguments",
      `There is no ${extension} export. Choose from: ${exportFormats.join(", ")}.`,
    );
  }
  return json && !output && !all ? "json" : "md";
}

async function exportSessions(sessionId: string | undefined, options: ExportOptions): Promise<void> {
  if ((sessionId === undefined) !== Boolean(options.all)) {
    throw new ProductError("invalid_arguments", "Give either a session's id or --all.");
  }
  const format = formatOf(options);
  const client = await connect();
  if (sessionId !== undefined && format !== "wav" && (options.output ?? "-") === "-") {
    const { text } = await client.call("export_session", { sessionId, format });
    process.stdout.write(text);
    return;
  }
  if (options.output === "-")
    throw new ProductError(
      "invalid_arguments",
      "Only one transcript can go to standard output. Name a file or a folder.",
    );
  const path = wholePath(options.output ?? (options.all ? "parrotscribe-export" : "."));
  const input = { sessionId, format, path, overwrite: options.overwrite };
  const saved = await withProgress((progress) => client.call("save_export", input, progress));
  report(options, saved, ({ files }) => (options.all ? `${plural(files.length, "file")} in ${path}` : files[0]));
  remarkOnFiles(saved.failures);
  if (saved.failures.length > 0) {
    throw new ProductError("invalid_arguments", `${plural(saved.failures.length, "session")} could not be exported.`);
  }
}

export function exchangeCommands(program: Command): void {
  reportingCommand(program, "import <files...>", "import audio, video, transcripts or folders of them")
    .option("--title <title>", "instead of the title in the file or its name")
    .option("--date <date>", "when the meeting was, as 2027-01-31 or 2027-01-31T09:30")
    .option("--language <code>", "the language spoken, such as en")
    .option("--model <model>", "the speech model for audio and video", modelArgument)
    .option("--speakers <count>", "how many people speak, if you know", numberArgument)
    .action(importFiles);

  reportingCommand(program, "export [id]", "write a session, or all of them, unencrypted")
    .addOption(new Option("--format <format>", "default: that of --output, or md").choices(exportFormats))
    .option("-o, --output <path>", "a file or folder; without it, text goes to standard output")
    .option("--all", "every session, a file each")
    .option("--overwrite", "replace files that exist")
    .action(exportSessions);
}

import type { Command } from "commander";
import { ProductError } from "../../contract/errors.ts";
import type { Settings } from "../../contract/settings.ts";
import { listArgument } from "../arguments.ts";
import { connect, connectToApp } from "../connect.ts";
import { type Reporting, report, reportingCommand, table } from "../output.ts";

type Value = Settings[keyof Settings];

const shown = (value: Value): string => (Array.isArray(value) ? value.join(",") || '""' : String(value));

/** Reads typed text as the kind of value that the setting has. What does not fit is left for the app to refuse. */
function typedLike(current: Value, text: string): unknown {
  if (Array.isArray(current)) return listArgument(text.replaceAll(" ", ","));
  if (typeof current === "boolean")
    return /^(true|on|yes)$/i.test(text) || (/^(false|off|no)$/i.test(text) ? false : text);
  return typeof current === "number" && text.trim() !== "" ? Number(text) : text;
}

function requireKey(settings: Settings, key: string): keyof Settings {
  if (Object.hasOwn(settings, key)) return key as keyof Settings;
  throw new ProductError(
    "invalid_arguments",
    `There is no setting "${key}". Choose from: ${Object.keys(settings).join(", ")}.`,
  );
}

async function show(key: string | undefined, options: Reporting): Promise<void> {
  const settings = await (await connectToApp()).client.call("get_settings", {});
  if (key !== undefined) return report(options, settings[requireKey(settings, key)], shown);
  const { shape } = (await import("../../contract/settings.ts")).settings;
  const keys = Object.keys(shape) as (keyof Settings)[];
  report(options, settings, () =>
    table(keys.map((name) => [name, shown(settings[name]), shape[name].description ?? ""])),
  );
}

async function set(key: string, text: string, options: Reporting): Promise<void> {
  const { client } = await connectToApp();
  const before = await client.call("get_settings", {});
  const name = requireKey(before, key);
  const ownCommand = name.startsWith("mcp") ? "mcp" : name.includes("Retention") && "retention";
  if (ownCommand) throw new ProductError("invalid_arguments", `Change ${name} with \`parrotscribe ${ownCommand}\`.`);
  const after = await client.call("update_settings", { [name]: typedLike(before[name], text) });
  report(options, after, () => `${name} is ${shown(after[name])}`);
}

async function editVocabulary(options: Reporting, edit?: (terms: string[]) => string[]): Promise<void> {
  const client = await connect();
  const current = await client.call("get_vocabulary", {});
  const result = edit ? await client.call("set_vocabulary", { terms: edit(current.terms) }) : current;
  report(options, result, ({ terms }) => terms.join("\n") || "The vocabulary is empty.");
}

export function configCommands(program: Command): void {
  const config = program.command("config").description("show or change settings");
  reportingCommand(config, "get [key]", "show all settings, or one", { isDefault: true }).action(show);
  reportingCommand(config, "set <key> <value>", "change a setting; separate a list with commas").action(set);

  const vocabulary = program
    .command("vocabulary")
    .description("names and jargon that transcripts should spell your way");
  reportingCommand(vocabulary, "list", "show the terms", { isDefault: true }).action((options: Reporting) =>
    editVocabulary(options),
  );
  reportingCommand(vocabulary, "add <terms...>", "add terms; quote one that has spaces").action(
    (added: string[], options: Reporting) => editVocabulary(options, (terms) => [...terms, ...added]),
  );
  reportingCommand(vocabulary, "remove <terms...>", "remove terms").action((removed: string[], options: Reporting) =>
    editVocabulary(options, (terms) =>
      terms.filter((term) => !removed.some((gone) => gone.toLowerCase() === term.toLowerCase())),
    ),
  );
}

#!/usr/bin/env node
import { Command } from "commander";
import { ProductError } from "../contract/errors.ts";
import { version } from "../platform/installation.ts";
import { appCommands } from "./commands/app.ts";
import { autostartCommands } from "./commands/autostart.ts";
import { clientCommands } from "./commands/clients.ts";
import { configCommands } from "./commands/config.ts";
import { hostCommands } from "./commands/hosts.ts";
import { keepingCommands } from "./commands/keeping.ts";
import { keyCommands } from "./commands/keys.ts";
import { modelCommands } from "./commands/models.ts";
import { oversightCommands } from "./commands/oversight.ts";
import { recordingCommands } from "./commands/recording.ts";
import { searchCommands } from "./commands/search.ts";
import { sessionCommands } from "./commands/sessions.ts";
import { speakerCommands } from "./commands/speakers.ts";
import { remark } from "./output.ts";

const program = new Command("parrotscribe")
  .description(
    "A private meeting recorder that AI agents can listen to.\nWith no command, it starts the app and opens its page.",
  )
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError("(add --help for usage)");

const groups: Record<string, ((program: Command) => void)[]> = {
  "The app:": [appCommands, keyCommands, configCommands, autostartCommands],
  "Recording:": [recordingCommands, modelCommands],
  "The library:": [sessionCommands, searchCommands, speakerCommands, keepingCommands],
  "AI apps:": [hostCommands, clientCommands, oversightCommands],
};
for (const [heading, additions] of Object.entries(groups)) {
  program.commandsGroup(heading);
  for (const add of additions) add(program);
}

// A reader such as `head` may leave early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(0);
  remark(`The output could not be written (${error.message}).`);
  process.exit(1);
});
// Work goes on when nobody reads its progress.
process.stderr.on("error", () => {});

try {
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, "open"]);
} catch (error) {
  if (error instanceof ProductError) remark(error.message);
  else if (error instanceof Error && "syscall" in error)
    remark(`${error.message}. Check that path, the current folder and PARROTSCRIBE_HOME.`);
  else throw error;
  process.exitCode = 1;
}

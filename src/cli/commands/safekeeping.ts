import type { Command } from "commander";
import { ProductError } from "../../contract/errors.ts";
import { wholePath } from "../arguments.ts";
import { connect, connectToApp, passphraseFromEnvironment } from "../connect.ts";
import { chooseGuard } from "../first-run.ts";
import { plural, type Reporting, remark, report, reportingCommand, shortTime, table } from "../output.ts";
import { withProgress } from "../progress.ts";
import { askSecret, confirmOrStop, isInteractive } from "../prompts.ts";

async function backUp(path: string | undefined, options: Reporting & { overwrite?: boolean }): Promise<void> {
  const client = await connect();
  const input = { path: wholePath(path ?? "."), overwrite: options.overwrite };
  const backup = await withProgress((progress) => client.call("back_up", input, progress));
  report(
    options,
    backup,
    ({ path, sessionCount, sizeBytes }) =>
      `${path}\n${plural(sessionCount, "session")}, ${(sizeBytes / 1e6).toFixed(1)} MB`,
  );
  if (backup.warning) remark(backup.warning);
}

async function restore(
  file: string,
  options: Reporting & { recoveryCode?: boolean; passphrase?: boolean; yes?: boolean },
): Promise<void> {
  const { client, app } = await connectToApp();
  const path = wholePath(file);
  const { createdAt, opensWith, replacesLibrary } = await client.call("inspect_backup", { path });
  if (replacesLibrary) {
    await confirmOrStop(
      options,
      `Destroy the library in ${app.home}, and replace it with the backup of ${shortTime(createdAt)}?`,
    );
  }
  const secrets: { passphrase?: string; recoveryCode?: string } = {};
  if (options.recoveryCode || opensWith === "recovery_code") {
    secrets.recoveryCode = await askSecret("The backup's recovery code");
    secrets.passphrase = await chooseGuard(client, options);
  } else if (opensWith === "passphrase") {
    secrets.passphrase = passphraseFromEnvironment() ?? (await askSecret("The backup's passphrase"));
  }
  const input = { path, ...secrets, replace: replacesLibrary };
  const restored = await withProgress((progress) => client.call("restore_backup", input, progress));
  report(options, restored, ({ sessionCount }) => `Restored ${plural(sessionCount, "session")}.`);
}

async function doctor({
  json,
  ...options
}: Reporting & { repair?: boolean; rebuildIndex?: boolean; skipAudio?: boolean }): Promise<void> {
  const { client, app } = await connectToApp();
  const mustAsk = app.library === "locked" && app.hasPassphrase && isInteractive();
  const passphrase = passphraseFromEnvironment() ?? (mustAsk ? await askSecret("The library's passphrase") : undefined);
  const result = await withProgress((progress) => client.call("run_doctor", { ...options, passphrase }, progress));
  report({ json }, result, ({ findings }) =>
    table(findings.map(({ area, status, message }) => [status, area, message])),
  );
  if (!result.healthy) throw new ProductError("library_unavailable", "There are problems. Each says what to do.");
}

export function safekeepingCommands(program: Command): void {
  reportingCommand(program, "backup [path]", "write the whole library to one encrypted file")
    .option("--overwrite", "replace the file if it exists")
    .action(backUp);

  reportingCommand(program, "restore <file>", "make a backup this home's library")
    .option("--recovery-code", "open it with the recovery code, which is asked for or read from standard input")
    .option("--passphrase", "after the recovery code, choose a passphrase instead of the keychain")
    .option("-y, --yes", "replace an existing library without asking")
    .action(restore);

  reportingCommand(program, "doctor", "check the library, devices, models and connections, and mend what it can")
    .option("--repair", "salvage a damaged library; the damaged file is kept")
    .option("--rebuild-index", "make the search index again")
    .option("--skip-audio", "do not read every recording")
    .action(doctor);
}

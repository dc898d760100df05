import type { Command } from "commander";
import { ProductError } from "../../contract/errors.ts";
import { connect, connectToApp, openLibrary, passphraseFromEnvironment } from "../connect.ts";
import { chooseGuard, showRecoveryCode } from "../first-run.ts";
import { type Reporting, remark, report, reportingCommand } from "../output.ts";
import { askNewPassphrase, askSecret, confirmOrStop } from "../prompts.ts";

const USE_PASSPHRASE = "use a passphrase even when there is a keychain";

export function keyCommands(program: Command): void {
  program
    .command("setup")
    .description("create the encrypted library, and show its recovery code")
    .option("--passphrase", USE_PASSPHRASE)
    .action(async (options: { passphrase?: boolean }) => {
      const { client, app } = await connectToApp();
      // An app that started with PARROTSCRIBE_PASSPHRASE has made the library already, and shown no code.
      if (app.library !== "setup_required" && !app.needsRecoveryCode) {
        throw new ProductError(
          "not_permitted",
          "The library is set up already. `parrotscribe passphrase` changes how it is protected.",
        );
      }
      if (app.needsRecoveryCode) await openLibrary(client, app);
      const { recoveryCode } = app.needsRecoveryCode
        ? await client.call("new_recovery_code", {})
        : await client.call("set_up_library", { passphrase: await chooseGuard(client, options) });
      await showRecoveryCode(recoveryCode as string);
    });

  program
    .command("unlock")
    .description("open the library with its passphrase or the keychain")
    .action(async () => {
      const { client, app } = await connectToApp();
      const mustAsk = app.library === "locked" && app.hasPassphrase;
      const passphrase =
        passphraseFromEnvironment() ?? (mustAsk ? await askSecret("The library's passphrase") : undefined);
      await client.call("unlock_library", { passphrase });
      remark("The library is open.");
    });

  program
    .command("recover")
    .description("open the library with the recovery code, when the passphrase or keychain entry is lost")
    .option("--passphrase", USE_PASSPHRASE)
    .action(async (options: { passphrase?: boolean }) => {
      const { client } = await connectToApp();
      const recoveryCode = await askSecret("The recovery code");
      const passphrase = await chooseGuard(client, options);
      await client.call("recover_library", { recoveryCode, passphrase });
      remark(`The library is open, and the ${passphrase ? "new passphrase" : "keychain"} protects it from now on.`);
    });

  program
    .command("passphrase")
    .description("change the library's passphrase")
    .option("--keychain", "let the system keychain protect the library instead")
    .action(async (options: { keychain?: boolean }) => {
      const client = await connect();
      await client.call("change_passphrase", { passphrase: options.keychain ? undefined : await askNewPassphrase() });
      remark(
        `The ${options.keychain ? "keychain" : "new passphrase"} protects the library. Older backups keep the secrets that they were made with.`,
      );
    });

  reportingCommand(program, "recovery-code", "make and show a new recovery code; the old one stops working")
    .option("-y, --yes", "do not ask")
    .action(async (options: Reporting & { yes?: boolean }) => {
      const client = await connect();
      if (!(await client.call("get_app", {})).needsRecoveryCode)
        await confirmOrStop(options, "Replace the recovery code?");
      const result = await client.call("new_recovery_code", {});
      if (options.json) report(options, result, String);
      else await showRecoveryCode(result.recoveryCode);
    });
}

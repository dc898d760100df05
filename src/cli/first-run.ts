import type { OwnerClient } from "../client/owner-client.ts";
import { ProductError } from "../contract/errors.ts";
import type { AppInfo } from "./app-process.ts";
import { passphraseFromEnvironment } from "./connect.ts";
import { print, remark } from "./output.ts";
import { askNewPassphrase, askYesNo, isInteractive } from "./prompts.ts";

export async function showRecoveryCode(code: string, show = print): Promise<void> {
  remark("\nYour recovery code is shown only this once. If the passphrase or keychain is lost, nothing else opens");
  remark("your library and its backups. Keep it away from this computer.\n");
  show(code);
  remark("");
  try {
    while (isInteractive() && !(await askYesNo("Have you saved the recovery code?")));
  } catch {
    // It is too late to cancel.
    throw new ProductError(
      "approval_denied",
      "The code above is now the only one that works. Save it, or make another with `parrotscribe recovery-code`.",
    );
  }
}

/** The passphrase that will guard the key, or `undefined` to let the keychain guard it. */
export async function chooseGuard(client: OwnerClient, options: { passphrase?: boolean }): Promise<string | undefined> {
  const given = passphraseFromEnvironment();
  if (given !== undefined) return given;
  if (options.passphrase) return askNewPassphrase();
  if ((await client.call("check_keychain", {})).available) return undefined;
  remark("There is no system keychain here, so a passphrase will protect the library.");
  return askNewPassphrase();
}

/** Takes set-up as far as it can go here. It shows a secret only on the terminal, since the output may be a log. */
export async function walkThroughSetUp(client: OwnerClient, app: AppInfo): Promise<void> {
  if (app.library === "setup_required" && !isInteractive()) {
    if (!(await client.call("check_keychain", {})).available) {
      remark("There is no keychain and no terminal, so encryption is not set up yet. To finish, open the page's link,");
      remark("run `parrotscribe setup` in a terminal, or run `parrotscribe` with PARROTSCRIBE_PASSPHRASE set.");
      return;
    }
    await client.call("set_up_library", { unattended: true });
  } else if (app.library === "setup_required") {
    const { recoveryCode } = await client.call("set_up_library", { passphrase: await chooseGuard(client, {}) });
    return showRecoveryCode(recoveryCode as string, remark);
  }
  const { library, needsRecoveryCode } = await client.call("get_app", {});
  if (library !== "ready" || !needsRecoveryCode) return;
  if (isInteractive()) await showRecoveryCode((await client.call("new_recovery_code", {})).recoveryCode, remark);
  else remark("The library is encrypted. Run `parrotscribe recovery-code`, and keep the code somewhere safe.");
}

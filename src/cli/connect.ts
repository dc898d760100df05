import type { OwnerClient } from "../client/owner-client.ts";
import { findHome } from "../platform/home.ts";
import { type AppInfo, ensureApp } from "./app-process.ts";
import { askSecret, isInteractive } from "./prompts.ts";
import { socketClient } from "./socket-client.ts";

export const passphraseFromEnvironment = (): string | undefined => process.env.PARROTSCRIBE_PASSPHRASE || undefined;

/** The running app, started first if need be. Its library may be closed. */
export async function connectToApp(): Promise<{ client: OwnerClient; app: AppInfo }> {
  const home = findHome();
  const client = socketClient(home);
  return { client, app: await ensureApp(home, client) };
}

/** Opens the library with what is at hand: the environment, the keychain or a prompt. */
export async function openLibrary(client: OwnerClient, app: AppInfo): Promise<void> {
  let passphrase = passphraseFromEnvironment();
  if (app.library === "ready") return;
  if (app.library === "setup_required") {
    if (passphrase === undefined) return;
    await client.call("set_up_library", { passphrase, unattended: true });
    return;
  }
  if (app.hasPassphrase && isInteractive()) passphrase ??= await askSecret("The library's passphrase");
  await client.call("unlock_library", { passphrase });
}

/** The running app, for a command that needs the library. */
export async function connect(): Promise<OwnerClient> {
  const { client, app } = await connectToApp();
  await openLibrary(client, app);
  return client;
}

/** The running app, for a command that also works while the library is locked. It never prompts. */
export async function connectIfPossible(): Promise<OwnerClient> {
  const { client, app } = await connectToApp();
  if (passphraseFromEnvironment() !== undefined) await openLibrary(client, app);
  return client;
}

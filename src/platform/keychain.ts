import type { AsyncEntry } from "@napi-rs/keyring";

async function entry(account: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  // Left to itself, the library falls back to Linux's kernel keyring, which a reboot empties.
  return new AsyncEntry("parrotscribe", account, { linux: { store: "secret-service" } });
}

/** The operating system's credential store. Each call rejects when there is none or it stays locked. */
export const keychain = {
  async get(account: string): Promise<string | undefined> {
    return (await (await entry(account)).getPassword()) ?? undefined;
  },
  async set(account: string, secret: string): Promise<void> {
    await (await entry(account)).setPassword(secret);
  },
  async delete(account: string): Promise<void> {
    await (await entry(account)).deleteCredential();
  },
  async isAvailable(): Promise<boolean> {
    return keychain.get("availability-check").then(
      () => true,
      () => false,
    );
  },
};

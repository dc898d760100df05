import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.ts";
import { keychain } from "./keychain.ts";

/** What the app keeps about a managed client, under the client's id. */
export interface Profile {
  version: 1;
  host: string;
  configFiles: string[];
  /** The files that the host's entry runs. */
  programs: string[];
  /** Only when there is no keychain. */
  token?: string;
}

export const profilesFolder = (home: Home): string => join(home.root, "profiles");
export const profileFile = (home: Home, id: string): string => join(profilesFolder(home), `${id}.json`);
export const keychainAccount = (id: string): string => `client-${id}`;

/** Hosts start the shim without D-Bus's address, which may change at each login. The app leaves it here. */
export const sessionBusFile = (home: Home): string => join(profilesFolder(home), "session-bus");

export function readProfile(home: Home, id: string): Profile | undefined {
  if (!/^[0-9a-f]+$/.test(id)) return undefined;
  try {
    return JSON.parse(readFileSync(profileFile(home, id), "utf8"));
  } catch {
    return undefined;
  }
}

/** Rejects when the keychain is locked or out of reach. */
export async function tokenFromKeychain(home: Home, id: string): Promise<string | undefined> {
  if (!process.env.DBUS_SESSION_BUS_ADDRESS && existsSync(sessionBusFile(home))) {
    process.env.DBUS_SESSION_BUS_ADDRESS = readFileSync(sessionBusFile(home), "utf8");
  }
  return keychain.get(keychainAccount(id));
}

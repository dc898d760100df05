import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { Home } from "../platform/home.ts";
import { writeJsonFile } from "../platform/json-file.ts";
import { keychain } from "../platform/keychain.ts";
import {
  keychainAccount,
  type Profile,
  profileFile,
  profilesFolder,
  readProfile,
  sessionBusFile,
} from "../platform/profiles.ts";

export function listProfiles(home: Home): (Profile & { id: string })[] {
  const files = existsSync(profilesFolder(home)) ? readdirSync(profilesFolder(home)) : [];
  return files.flatMap((file) => {
    const id = basename(file, ".json");
    const profile = readProfile(home, id);
    return profile ? { ...profile, id } : [];
  });
}

export function saveProfile(home: Home, id: string, { version, host, configFiles, programs, token }: Profile): void {
  writeJsonFile(profileFile(home, id), { version, host, configFiles, programs, token });
}

export function recordSessionBus(home: Home): void {
  const address = process.env.DBUS_SESSION_BUS_ADDRESS;
  if (address) writeFileSync(sessionBusFile(home), address, { mode: 0o600 });
}

/** In the keychain, or failing that in the profile's own file. */
export async function storeCredential(home: Home, id: string, token: string, profile: Profile): Promise<Profile> {
  mkdirSync(profilesFolder(home), { recursive: true, mode: 0o700 });
  const stored = await keychain.set(keychainAccount(id), token).then(
    () => profile,
    () => ({ ...profile, token }),
  );
  saveProfile(home, id, stored);
  return stored;
}

export async function removeCredential(home: Home, id: string): Promise<void> {
  // The token is revoked by now, so one that a locked keychain keeps opens nothing.
  if (!readProfile(home, id)?.token) await keychain.delete(keychainAccount(id)).catch(() => {});
  rmSync(profileFile(home, id), { force: true });
}

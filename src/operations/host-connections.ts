import type { ClientRecord } from "../access/clients.ts";
import { type ClientTerms, clientTerms } from "../contract/access.ts";
import { ProductError } from "../contract/errors.ts";
import { type HostId, hostIds } from "../contract/hosts.ts";
import type { Launch } from "../contract/operations/hosts.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import { ConfigFile } from "../hosts/config-file.ts";
import {
  listProfiles,
  recordSessionBus,
  removeCredential,
  saveProfile,
  storeCredential,
} from "../hosts/credentials.ts";
import { type Environment, type Host, hosts, locate } from "../hosts/known-hosts.ts";
import { entryFor, profileIn, shimLaunch } from "../hosts/launch.ts";
import { proveConnection } from "../hosts/proof.ts";
import { logBug } from "../platform/log.ts";
import { type Profile, profileFile, readProfile } from "../platform/profiles.ts";
import { Turns } from "../platform/turns.ts";
import type { Services } from "./context.ts";

// Two changes at once would each take the other's client for a leftover.
const turns = new Turns();

const programsOf = ({ command, args }: Launch): string[] => [command, args[0]];

function currentClient({ access }: Services, host: Host): ClientRecord | undefined {
  return access.clients.list().findLast((client) => client.host === host.key);
}

/** The files that `connect` has written to. */
function filesOf({ home }: Services, host: Host): string[] {
  return [...new Set(listProfiles(home).flatMap((profile) => (profile.host === host.key ? profile.configFiles : [])))];
}

function writeEntry(file: string, host: Host, launch: Launch): void {
  const config = new ConfigFile(file, host.section);
  config.write(entryFor(host, launch, config.entry));
}

/** Revokes first, so that access ends whatever fails afterwards. */
async function endClients({ access, home }: Services, host: Host, isEnded: (id: string) => boolean): Promise<void> {
  const revoked = access.clients.ofHost(host.key).filter(({ id }) => isEnded(id));
  for (const { id } of revoked) access.clients.revoke(id);
  const profiles = listProfiles(home).filter((profile) => profile.host === host.key && isEnded(profile.id));
  for (const id of new Set([...revoked, ...profiles].map((ended) => ended.id))) await removeCredential(home, id);
}

/** A connection that works is kept, so that a running host is not cut off. */
async function workingProfile(app: Services, host: Host): Promise<{ id: string; profile: Profile } | undefined> {
  const id = currentClient(app, host)?.id;
  const profile = id && readProfile(app.home, id);
  if (!profile) return undefined;
  return proveConnection(shimLaunch(app.home, { profile: id })).then(
    () => ({ id, profile }),
    () => undefined,
  );
}

async function newProfile(
  app: Services,
  host: Host,
  terms: Partial<ClientTerms>,
): Promise<{ id: string; profile: Profile }> {
  // Connecting again must never widen what the owner narrowed before.
  const earlier = app.access.clients.ofHost(host.key).at(-1);
  if (earlier?.sealedProfile && !app.vault.ifOpen) {
    const remedy = "Run `parrotscribe` to open the library, and connect again.";
    throw new ProductError(
      "library_unavailable",
      `This app's scope is stored encrypted, and must carry over. ${remedy}`,
    );
  }
  const inherited = earlier ? clientTerms.strip().parse(earlier) : { resultBudgetBytes: host.resultBudgetBytes };
  const given = Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== undefined));
  const { client, token } = app.access.clients.add({ ...inherited, ...given, name: host.clientName, host: host.key });
  const launch = shimLaunch(app.home, { profile: client.id });
  const profile = await storeCredential(app.home, client.id, token, {
    version: 1,
    host: host.key,
    configFiles: [],
    programs: programsOf(launch),
  });
  recordSessionBus(app.home);
  await proveConnection(launch);
  return { id: client.id, profile };
}

export function connectHost(
  app: Services,
  { host: hostId, configFile: chosenFile, env, ...terms }: InputOf<"connect_host">,
): Promise<OutputOf<"connect_host">> {
  return turns.take(async () => {
    const host = hosts[hostId];
    const located = locate(host, env ?? process.env);
    const configFile = chosenFile ?? located.file;
    const { entry: replaced } = new ConfigFile(configFile, host.section);
    const wasOn = app.mcp.status.enabled;
    const earlierIds = app.access.clients.ofHost(host.key).map(({ id }) => id);
    let connected: { id: string; profile: Profile };
    try {
      if (!wasOn) await app.mcp.set({ enabled: true });
      connected = (await workingProfile(app, host)) ?? (await newProfile(app, host, terms));
      const launch = shimLaunch(app.home, { profile: connected.id });
      writeEntry(configFile, host, launch);
      const configFiles = [...new Set([...filesOf(app, host), configFile])];
      saveProfile(app.home, connected.id, { ...connected.profile, configFiles, programs: programsOf(launch) });
      if (earlierIds.includes(connected.id)) app.access.clients.update(connected.id, terms);
    } catch (error) {
      await endClients(app, host, (id) => !earlierIds.includes(id));
      if (!wasOn) await app.mcp.set({ enabled: false });
      throw error;
    }
    await endClients(app, host, (id) => id !== connected.id);

    const notes = [
      !wasOn && "MCP was off, and is now on.",
      connected.profile.token &&
        `There is no keychain to use, so the credential is in ${profileFile(app.home, connected.id)}, which only you can read.`,
      replaced && !profileIn(replaced, app.home) && 'The entry called "parrotscribe" that was there has been replaced.',
      !located.installed && !chosenFile && `${host.name} does not seem to have run on this computer yet.`,
      host.afterwards,
    ];
    return { clientId: connected.id, configFile, notes: notes.filter((note) => typeof note === "string") };
  });
}

export function disconnectHost(
  app: Services,
  hostId: HostId,
  env: Environment | undefined,
): Promise<OutputOf<"disconnect_host">> {
  return turns.take(async () => {
    const host = hosts[hostId];
    const files = new Set([...filesOf(app, host), locate(host, env ?? process.env).file]);
    const hadClient = app.access.clients.ofHost(host.key).length > 0;
    await endClients(app, host, () => true);
    const notes: string[] = [];
    let hadEntry = false;
    for (const file of files) {
      try {
        const config = new ConfigFile(file, host.section);
        if (profileIn(config.entry, app.home) === undefined) continue;
        hadEntry = true;
        config.write(undefined);
      } catch (error) {
        if (!(error instanceof ProductError)) throw error;
        notes.push(`Its access has ended, but its entry could not be removed. ${error.message}`);
      }
    }
    if (hadClient && host.name !== host.clientName)
      notes.push(`${host.clientName} share one file, so both are disconnected.`);
    return { wasConnected: hadClient || hadEntry, notes };
  });
}

export function listHosts(app: Services, env: Environment | undefined): OutputOf<"list_hosts">["hosts"] {
  return hostIds.map((id) => ({
    host: id,
    name: hosts[id].name,
    installed: locate(hosts[id], env ?? process.env).installed,
    clientId: currentClient(app, hosts[id])?.id,
  }));
}

/** An upgrade can move Node or the shim. An entry that points at where they were is pointed at where they are. */
export function mendEntry({ home }: Services, profile: Profile & { id: string }): void {
  const host = hosts[profile.host as HostId];
  const launch = shimLaunch(home, { profile: profile.id });
  try {
    for (const file of profile.configFiles) {
      if (profileIn(new ConfigFile(file, host.section).entry, home) === profile.id) writeEntry(file, host, launch);
    }
    saveProfile(home, profile.id, { ...profile, programs: programsOf(launch) });
  } catch (error) {
    logBug(error);
  }
}

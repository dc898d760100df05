import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import type { Launch } from "../contract/operations/hosts.ts";
import type { Home } from "../platform/home.ts";
import { installedPath } from "../platform/installation.ts";
import type { Entry } from "./config-format.ts";
import type { Host } from "./known-hosts.ts";

export const shimPath = installedPath("dist", "parrotscribe-mcp-shim.cjs");

/** Homebrew and Snap keep Node in a folder named for its version, behind a link that outlasts an upgrade. */
function stableNodePath(): string {
  const links = (process.env.PATH ?? "")
    .split(delimiter)
    // These folders last only as long as one shell or one npm script.
    .filter((folder) => isAbsolute(folder) && !/fnm_multishells|node_modules|[/\\]te?mp[/\\]/i.test(folder))
    .map((folder) => join(folder, basename(process.execPath)));
  return links.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}

/** How a host starts the shim. Hosts pass a bare environment, so nothing here depends on one. */
export function shimLaunch(home: Home, credential: { profile: string } | { token: string }): Launch {
  const findsHomeAlone = home.isDefault && !process.env.XDG_DATA_HOME;
  const env = {
    ...("token" in credential && { PARROTSCRIBE_MCP_TOKEN: credential.token }),
    ...(!findsHomeAlone && { PARROTSCRIBE_HOME: home.root }),
  };
  return {
    command: stableNodePath(),
    args: [shimPath, ...("profile" in credential ? ["--profile", credential.profile] : [])],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

// Each says how to reach a server, so none may be left over from an entry that was written by hand.
const CONNECTION_KEYS = /^(type|command|args|env|cwd|url|httpUrl|(env_)?(http_)?headers|bearer_token.*)$/;

/** Keeps what the user has added to the entry, such as a time limit or tools that they turned off. */
export function entryFor(host: Host, launch: Launch, before: Entry = {}): Entry {
  const kept = Object.entries(before).filter(([key]) => !CONNECTION_KEYS.test(key));
  return { ...host.fields, ...launch, ...Object.fromEntries(kept) };
}

/** The profile that an entry names, if `connect` wrote it for this home. */
export function profileIn(entry: Entry | undefined, home: Home): string | undefined {
  const { args, env } = (entry ?? {}) as Partial<Launch>;
  const entryHome = env?.PARROTSCRIBE_HOME;
  const isThisHome = entryHome === undefined ? home.isDefault : entryHome === home.root;
  return isThisHome && Array.isArray(args) && args[1] === "--profile" ? args[2] : undefined;
}

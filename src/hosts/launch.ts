import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import type { Launch } from "../contract/operations/hosts.ts";
import type { Home } from "../platform/home.ts";
import { entryPath } from "../platform/installation.ts";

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
    args: [entryPath("parrotscribe-mcp-shim"), ...("profile" in credential ? ["--profile", credential.profile] : [])],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

const platformFolders = envPaths("parrotscribe", { suffix: "" });

/** Where one library and its app keep things. */
export interface Home {
  root: string;
  isDefault: boolean;
  /** The keys, the database and the audio: all that a backup restores. */
  library: string;
  settingsFile: string;
  clientsFile: string;
  logFile: string;
  lockFile: string;
  /** Downloads, shared by all homes. */
  cache: string;
}

/** "~" arrives unexpanded from a host's configuration file, from quotes, and after "--option=". */
export const expandTilde = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);

export function findHome(chosen: string | undefined = process.env.PARROTSCRIBE_HOME): Home {
  const root = resolve(chosen ? expandTilde(chosen) : platformFolders.data);
  return {
    root,
    isDefault: !chosen,
    library: join(root, "library"),
    settingsFile: join(root, "settings.json"),
    clientsFile: join(root, "clients.json"),
    logFile: join(root, "app.log"),
    lockFile: join(root, "app.lock"),
    cache: platformFolders.cache,
  };
}

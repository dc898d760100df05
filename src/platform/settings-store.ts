import { defaultSettings, type Settings, settings } from "../contract/settings.ts";
import type { Events } from "./events.ts";
import type { Home } from "./home.ts";
import { readJsonFile, writeJsonFile } from "./json-file.ts";

/** Stores only what the owner chose, so that a better default in a later release reaches everyone else. */
export class SettingsStore {
  #chosen: Partial<Settings>;

  constructor(
    private readonly home: Home,
    private readonly events: Events,
  ) {
    const remedy = "Correct the file, or delete it to go back to the default settings.";
    this.#chosen = readJsonFile(home.settingsFile, settings.partial().loose(), remedy) ?? {};
  }

  get current(): Settings {
    return { ...defaultSettings, ...this.#chosen };
  }

  update(change: Partial<Settings>): Settings {
    const given = Object.entries(change).filter(([, value]) => value !== undefined);
    const chosen = { ...this.#chosen, ...Object.fromEntries(given) };
    writeJsonFile(this.home.settingsFile, chosen);
    this.#chosen = chosen;
    this.events.emit({ type: "changed", topic: "settings" });
    return this.current;
  }
}

import type { Events } from "./events.ts";
import type { Home } from "./home.ts";
import type { SettingsStore } from "./settings-store.ts";

/** What every long-lived part of the app is given. */
export interface Core {
  home: Home;
  settings: SettingsStore;
  events: Events;
}

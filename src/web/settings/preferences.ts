import type { InputOf } from "../../contract/operations.ts";
import type { Settings } from "../../contract/settings.ts";
import { useAction, useRead } from "../connection/queries.ts";

export interface Preferences {
  values: Settings | undefined;
  change(change: InputOf<"update_settings">): void;
}

/** A change shows at once, and goes back if the app refuses it. */
export function usePreferences(): Preferences {
  const stored = useRead("get_settings", {}).data;
  const update = useAction("update_settings");
  return { values: stored && { ...stored, ...(update.isPending && update.variables) }, change: update.mutate };
}

import { homedir } from "node:os";
import { localIso } from "../../contract/dates.ts";
import { ProductError } from "../../contract/errors.ts";
import type { InputOf, OutputOf } from "../../contract/operations.ts";
import { audioFiles } from "../../store/audio/tracks.ts";
import { readKeyFile } from "../../store/key-file.ts";
import { whileFrozen } from "../../store/pages/frozen.ts";
import type { Store } from "../../store/store.ts";
import { placeFor, requireOutside } from "../export/destinations.ts";
import type { Job } from "../jobs/job.ts";
import { withJobThread } from "../jobs/job-thread.ts";
import type { Keeper } from "../keeper.ts";
import { countSessions } from "./count-sessions.ts";

export async function backUp(
  { store, keeper }: { store: Store; keeper: Keeper },
  { path: given = homedir(), overwrite = false }: InputOf<"back_up">,
  job: Job,
): Promise<OutputOf<"back_up">> {
  await requireOutside(store.folder, given);
  const stamp = localIso(Date.now()).slice(0, 19).replace("T", "-").replaceAll(":", "");
  const path = await placeFor(given, `parrotscribe-${stamp}.backup`);
  const { folder, masterKey } = store;
  const { pages, turns } = keeper;
  const keys = readKeyFile(folder);
  if (!keys) {
    throw new ProductError(
      "library_unavailable",
      "The library's keys.json is missing, so a backup could not be opened. Put it back before you quit, or export everything now.",
    );
  }

  return turns.takeGivingWay(job.signal, (signal) =>
    whileFrozen(store, pages.key, async () => {
      const sessionCount = countSessions(store);
      const order = { path, overwrite, folder, masterKey, keys, pages, audio: audioFiles(store) };
      const { sizeBytes, isSound } = await withJobThread((thread) =>
        thread.run("writeBackup", order, { signal, onProgress: job.onProgress }),
      );
      const warnings = [
        !isSound &&
          "Part of the library is damaged, and is so in this backup. Keep your older backups, and run `parrotscribe doctor`.",
        keys.guard.kind === "keychain" &&
          !keys.recovery.shown &&
          "Only this computer can open this backup. Run `parrotscribe recovery-code`, and back up again.",
      ];
      return { path, sessionCount, sizeBytes, warning: warnings.filter(Boolean).join(" ") || undefined };
    }),
  );
}

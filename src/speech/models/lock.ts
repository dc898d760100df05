import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const RETRY_MS = 250;

/** Every app on the machine shares the model cache, so they take turns at `path`. A dead app's lock expires. */
export async function whileLocked<Result>(
  path: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const { default: lockfile } = await import("proper-lockfile");
  await mkdir(dirname(path), { recursive: true });
  for (;;) {
    // Losing the lock, as after a sleep, is harmless: results are checked and then renamed into place.
    const unlock = await lockfile.lock(path, { realpath: false, onCompromised: () => {} }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (unlock) return work().finally(() => unlock().catch(() => {}));
    await sleep(RETRY_MS, undefined, { signal });
  }
}

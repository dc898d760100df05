import { ProductError } from "../contract/errors.ts";
import type { Finding } from "../contract/operations/keeping.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import { damagedCopies, type Examined, examineClosed, examineOpen } from "../library/doctor/examine.ts";
import { audioRemark, libraryRemarks, type Remark } from "../library/doctor/findings.ts";
import { withJobThread } from "../library/jobs/job-thread.ts";
import { explain } from "../platform/failures.ts";
import { openGuard } from "../store/key-file.ts";
import type { Context } from "./context.ts";
import { checkConnections, checkDevices, checkModels } from "./doctor-setup.ts";

type Options = InputOf<"run_doctor">;

export function requireIdle({ app }: Context): void {
  if (app.vault.ifOpen?.recorder.current) {
    throw new ProductError(
      "not_permitted",
      "This closes the library, and a recording is live. Stop the recording first.",
    );
  }
}

async function whileClosed(context: Context, masterKey: Buffer, repair: boolean): Promise<Examined> {
  const { vault, home } = context.app;
  requireIdle(context);
  let examined: Examined | undefined;
  try {
    await vault.replace(async () => {
      examined = await examineClosed(home.library, masterKey, repair, context);
      return masterKey;
    });
  } catch (error) {
    // That a damaged library still does not open is what the findings say.
    if (!examined || examined.isSound || examined.losses) throw error;
  }
  // The index may hold words that the library has lost.
  if (examined?.losses) await context.library.search.rebuild(context.onProgress);
  return examined as Examined;
}

async function checkLibrary(context: Context, { repair = false, passphrase }: Options): Promise<Remark[]> {
  const { vault, home } = context.app;
  if (vault.state === "setup_required") {
    return [
      {
        status: "problem",
        message: "There is no library yet. Run `parrotscribe setup`, or `parrotscribe restore` with a backup.",
      },
    ];
  }
  const { keys } = vault;
  let examined: Examined;
  if (vault.ifOpen || !keys) {
    examined = await examineOpen(context.library, context);
    if (!examined.isSound && repair) {
      examined = {
        ...(await whileClosed(context, context.library.store.masterKey, true)),
        mendedPages: examined.mendedPages,
      };
    }
  } else {
    examined = await whileClosed(context, await openGuard(keys.guard, passphrase), repair);
  }

  const warnings = damagedCopies(home.library).map(
    (path) =>
      `The damaged database is kept as ${path}. Deleting a session does not reach it, so remove it once you miss nothing.`,
  );
  if (!keys)
    warnings.push(
      "keys.json is missing or damaged, so the library will not open again. Put it back, or export everything now.",
    );
  else if (!keys.recovery.shown)
    warnings.push("You have no recovery code. Run `parrotscribe recovery-code`, and keep the code somewhere safe.");
  return [...libraryRemarks(examined), ...warnings.map((message): Remark => ({ status: "warning", message }))];
}

async function checkAudio(context: Context): Promise<Remark[]> {
  const { store, keeper } = context.library;
  const files = { folder: store.folder, pages: keeper.pages };
  // In turn, so that no wipe replaces a page while the thread reads it.
  const report = await keeper.turns.takeGivingWay(context.signal, (signal) =>
    withJobThread((thread) => thread.run("checkAudio", files, { signal, onProgress: context.onProgress })),
  );
  return [audioRemark(store, report)];
}

async function checkIndex({ library: { search }, onProgress }: Context, { rebuildIndex }: Options): Promise<Remark[]> {
  const mustRebuild = rebuildIndex || !(await search.check()).sound;
  await (mustRebuild ? search.rebuild(onProgress) : search.settle(onProgress));
  return [
    mustRebuild
      ? { status: "repaired", message: "The search index was made again." }
      : { status: "ok", message: "The search index is sound." },
  ];
}

function checkRetention({ library }: Context): Remark[] {
  const message = library.keeper.retention.pausedBecause;
  return message ? [{ status: "warning", message }] : [];
}

export async function runDoctor(context: Context, options: Options): Promise<OutputOf<"run_doctor">> {
  const findings: Finding[] = [];
  async function check(
    area: Finding["area"],
    run: (context: Context, options: Options) => Remark[] | Promise<Remark[]>,
  ): Promise<void> {
    try {
      for (const remark of await run(context, options)) findings.push({ area, ...remark });
    } catch (error) {
      context.signal.throwIfAborted();
      findings.push({ area, status: "problem", message: explain(error).message });
    }
  }
  await check("library", checkLibrary);
  if (context.app.vault.ifOpen) {
    if (!options.skipAudio) await check("audio", checkAudio);
    await check("index", checkIndex);
    await check("retention", checkRetention);
  }
  await check("devices", checkDevices);
  await check("models", checkModels);
  await check("connections", checkConnections);
  return { healthy: findings.every(({ status }) => status !== "problem"), findings };
}

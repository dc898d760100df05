import { text } from "node:stream/consumers";
import { localIso } from "../contract/dates.ts";
import { ProductError } from "../contract/errors.ts";
import type { ImportOptions, keepingOperations } from "../contract/operations/keeping.ts";
import { backUp } from "../library/backup/back-up.ts";
import { inspectBackup, restoreBackup } from "../library/backup/restore.ts";
import { placeFor, requireOutside, saveFile, saveInFolder, zipOf } from "../library/export/destinations.ts";
import { contentTypes, exportAll, exportOne } from "../library/export/exports.ts";
import type { ImportJob } from "../library/import/importer.ts";
import type { Session } from "../library/sessions.ts";
import type { Context, Handlers } from "./context.ts";
import { requireIdle, runDoctor } from "./doctor.ts";

async function released(context: Context, sessionId: string): Promise<Session> {
  const session = context.session(sessionId);
  await context.library.recorder.release(session);
  return session;
}

function importJob({ library, signal, onProgress }: Context, options: ImportOptions): ImportJob {
  return { options, signal, onProgress, importAudio: (audio) => library.recorder.importAudio(audio) };
}

export const keepingHandlers: Handlers<typeof keepingOperations> = {
  delete_session: async (context, { sessionId }) => {
    await context.library.keeper.shredder.destroy({ sessions: [await released(context, sessionId)] });
    return { sessionId, deleted: true };
  },
  delete_audio: async (context, { sessionId }) => {
    if (context.session(sessionId).state === "transcribing") {
      throw new ProductError(
        "invalid_arguments",
        "Part of this audio is not transcribed yet, and its words would be lost. Wait for that, or delete the whole session.",
      );
    }
    await context.library.keeper.shredder.destroy({ audioOf: [await released(context, sessionId)] });
    return { sessionId, hasAudio: false };
  },
  import_files: (context, { paths, ...options }) =>
    context.library.keeper.importer.importFiles(paths, importJob(context, options)),
  import_upload: (context, { fileName, modifiedAtMs = Date.now(), body, ...options }) =>
    context.library.keeper.importer.importUpload(fileName, modifiedAtMs, body, importJob(context, options)),
  export_session: async ({ library: { store }, session }, { sessionId, format }) => {
    const { name, body } = exportOne(store, session(sessionId), format);
    return { fileName: name, text: await text(body) };
  },
  download_export: ({ library: { store }, session }, { sessionId, format }) => {
    if (sessionId === undefined) {
      const fileName = `parrotscribe ${localIso(Date.now()).slice(0, 10)} ${format}.zip`;
      return { fileName, contentType: "application/zip", body: zipOf(exportAll(store, format)) };
    }
    const { name, body } = exportOne(store, session(sessionId), format);
    return { fileName: name, contentType: contentTypes[format], body };
  },
  save_export: async (context, { sessionId, format, path, overwrite }) => {
    const { store } = context.library;
    await requireOutside(store.folder, path);
    if (sessionId === undefined) return saveInFolder(path, exportAll(store, format), overwrite, context);
    const { name, body } = exportOne(store, context.session(sessionId), format);
    const file = await placeFor(path, name);
    await saveFile(file, body, { overwrite, signal: context.signal });
    return { files: [file], failures: [] };
  },
  get_retention: ({ library: { keeper } }) => ({
    ...keeper.retention.periods,
    pausedBecause: keeper.retention.pausedBecause,
  }),
  preview_retention: ({ library }, periods) => library.keeper.retention.preview(periods),
  set_retention: ({ library }, periods) => library.keeper.retention.choose(periods),
  back_up: (context, input) => backUp(context.library, input, context),
  inspect_backup: ({ app }, { path }) => inspectBackup(app.vault, path),
  restore_backup: (context, input) => {
    const { vault, home } = context.app;
    return restoreBackup({ vault, folder: home.library, requireIdle: () => requireIdle(context) }, input, context);
  },
  run_doctor: runDoctor,
};

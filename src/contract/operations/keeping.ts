import { z } from "zod";
import { exportFormats, textFormats } from "../export-formats.ts";
import { count, date, language, nothing, sessionId, sessionRow, title } from "../fields.ts";
import { operation } from "../operation.ts";

export type TextFormat = (typeof textFormats)[number];
export type ExportFormat = (typeof exportFormats)[number];

const path = z.string().min(1).max(4096);
const secret = z.string().min(1).max(1024);

/** JSON cannot carry one, so an operation with a stream is for routes inside the app. */
const byteStream = z.custom<AsyncIterable<Uint8Array>>(
  (value) => Symbol.asyncIterator in Object(value),
  "This takes a stream of bytes",
);

const importOptions = z.strictObject({
  title: title.optional(),
  date: date.optional(),
  language: language.optional(),
  model: z.string().optional(),
  speakerCount: z.int().min(1).max(50).optional(),
});
export type ImportOptions = z.infer<typeof importOptions>;

const aboutFile = z.array(z.object({ file: z.string(), message: z.string() }));
/** A file that was imported before gives its session again, and a note. */
const imported = z.object({ sessions: z.array(sessionRow), failures: aboutFile, notes: aboutFile });
export type Imported = z.infer<typeof imported>;

const days = count.max(36_500);
const retention = z.strictObject({ audioRetentionDays: days, transcriptRetentionDays: days });
export type Retention = z.infer<typeof retention>;
const retentionEffect = z.object({ losingAudio: count, deleted: count, examples: z.array(sessionRow) });
export type RetentionEffect = z.infer<typeof retentionEffect>;

const finding = z.object({
  area: z.enum(["library", "audio", "index", "retention", "devices", "models", "connections"]),
  status: z.enum(["ok", "repaired", "warning", "problem"]),
  message: z.string(),
});
export type Finding = z.infer<typeof finding>;

/** Every path is absolute. */
export const keepingOperations = {
  delete_session: operation({
    class: "destroy",
    tool: { title: "Delete a session", description: "Destroys a session's transcript, comments and audio, for good." },
    input: z.strictObject({ sessionId }),
    output: z.object({ sessionId: z.string(), deleted: z.boolean() }),
  }),
  delete_audio: operation({
    class: "destroy",
    tool: {
      title: "Delete a session's audio",
      description: "Destroys a session's audio for good, and keeps its transcript.",
    },
    input: z.strictObject({ sessionId }),
    output: z.object({ sessionId: z.string(), hasAudio: z.boolean() }),
  }),
  /** Paths may be folders. A file that fails is listed, and the rest are imported. */
  import_files: operation({
    class: "mutate",
    input: importOptions.extend({ paths: z.array(path).min(1) }),
    output: imported,
  }),
  import_upload: operation({
    class: "mutate",
    input: importOptions.extend({ fileName: path, modifiedAtMs: z.number().optional(), body: byteStream }),
    output: imported,
  }),
  export_session: operation({
    class: "read",
    input: z.strictObject({ sessionId, format: z.enum(textFormats) }),
    output: z.object({ fileName: z.string(), text: z.string() }),
  }),
  /** One session's file or, without an id, a zip of every session's. Read the body to its end, or break out of it. */
  download_export: operation({
    class: "read",
    input: z.strictObject({ sessionId: sessionId.optional(), format: z.enum(exportFormats) }),
    output: z.object({ fileName: z.string(), contentType: z.string(), body: byteStream }),
  }),
  /** Writes one session to a file or into a folder or, without an id, every session into a folder. */
  save_export: operation({
    class: "read",
    input: z.strictObject({
      sessionId: sessionId.optional(),
      format: z.enum(exportFormats),
      path,
      overwrite: z.boolean().default(false),
    }),
    output: z.object({ files: z.array(z.string()), failures: aboutFile }),
  }),
  /** `pausedBecause` is set while nothing is deleted, until `set_retention` confirms the periods. */
  get_retention: operation({
    class: "read",
    input: nothing,
    output: z.object({ ...retention.shape, pausedBecause: z.string().optional() }),
  }),
  preview_retention: operation({ class: "read", input: retention, output: retentionEffect }),
  set_retention: operation({ class: "destroy", input: retention, output: retentionEffect }),
  /** The path may be a folder. Without one, the file goes in the owner's home folder. */
  back_up: operation({
    class: "read",
    input: z.strictObject({ path: path.optional(), overwrite: z.boolean().default(false) }),
    output: z.object({ path: z.string(), sessionCount: count, sizeBytes: count, warning: z.string().optional() }),
  }),
  /** What `restore_backup` will need. Both work while the library is locked, damaged or not set up. */
  inspect_backup: operation({
    class: "read",
    input: z.strictObject({ path }),
    output: z.object({
      createdAt: z.string(),
      opensWith: z.enum(["nothing", "passphrase", "recovery_code"]),
      replacesLibrary: z.boolean(),
    }),
  }),
  /** With the recovery code, `passphrase` is the new one; without it, the keychain guards the key. */
  restore_backup: operation({
    // Not audited: the audit is part of what it replaces.
    class: "mutate",
    input: z.strictObject({
      path,
      passphrase: secret.optional(),
      recoveryCode: secret.optional(),
      replace: z.boolean().default(false),
    }),
    output: z.object({ sessionCount: count }),
  }),
  /**
   * Mends whatever it can without loss. `repair` also salvages a damaged library, which gives up what is unreadable.
   * The passphrase is needed only while the library is not open.
   */
  run_doctor: operation({
    class: "mutate",
    input: z.strictObject({
      repair: z.boolean().default(false),
      rebuildIndex: z.boolean().default(false),
      skipAudio: z.boolean().default(false),
      passphrase: secret.optional(),
    }),
    output: z.object({ healthy: z.boolean(), findings: z.array(finding) }),
  }),
};

import { createHash, randomBytes } from "node:crypto";
import { type FileHandle, open, stat } from "node:fs/promises";
import { z } from "zod";
import { ProductError } from "../../contract/errors.ts";
import { type KeyFile, keyFile } from "../../store/key-file.ts";
import { deriveKey, SEAL_OVERHEAD_BYTES, seal, unseal } from "../../store/seal.ts";
import { fileProblem, requireAbsolute } from "../file-problem.ts";

/*
 * A backup is one line of JSON, then frames: a kind, a length and a sealed record. The frames' key derives from the
 * master key and that whole line, and each is sealed with its kind and position. So nothing can be changed, moved,
 * dropped or taken from another backup unnoticed.
 */
const FORMAT = "parrotscribe backup";
const VERSION = 1;
const MAX_HEADER_BYTES = 4096;
const PREFIX_BYTES = 5;
export const MAX_FRAME_BYTES = 2 ** 20;

/** A file is its name and then its data. */
export const frameKinds = { name: 1, data: 2, end: 3 } as const;
export interface Frame {
  kind: number;
  payload: Buffer;
}

const header = z.object({ createdAtMs: z.int().min(0).max(8e15), keys: keyFile });
export type BackupHeader = z.infer<typeof header> & { line: Uint8Array };

const frameKey = (masterKey: Uint8Array, line: Uint8Array): Buffer =>
  deriveKey(masterKey, `backup ${createHash("sha256").update(line).digest("hex")}`);

export function refuseDamaged(): never {
  throw new ProductError(
    "invalid_arguments",
    "This backup is damaged or incomplete, so nothing was restored. Copy it again, or use another.",
  );
}

export async function* encodeBackup(
  masterKey: Uint8Array,
  keys: KeyFile,
  frames: AsyncIterable<Frame>,
): AsyncGenerator<Buffer> {
  const salt = randomBytes(16).toString("base64");
  const line = Buffer.from(
    `${JSON.stringify({ format: FORMAT, version: VERSION, createdAtMs: Date.now(), salt, keys })}\n`,
  );
  yield line;
  const key = frameKey(masterKey, line);
  let position = 0;
  for await (const { kind, payload } of frames) {
    const prefix = Buffer.alloc(PREFIX_BYTES, kind);
    prefix.writeUInt32BE(payload.length, 1);
    yield prefix;
    yield seal(key, payload, `${position++} ${kind}`);
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

export async function readBackupHeader(path: string): Promise<BackupHeader> {
  const notOurs = new ProductError(
    "invalid_arguments",
    `${path} is not a parrotscribe backup. Choose a file that \`parrotscribe backup\` wrote.`,
  );
  if (!(await stat(requireAbsolute(path)).catch(fileProblem("read", path))).isFile()) throw notOurs;
  const file = await open(path).catch(fileProblem("read", path));
  const start = await readAt(file, 0, MAX_HEADER_BYTES).finally(() => file.close());
  const version = start.toString().match(`^\\{"format":"${FORMAT}","version":(\\d+),`)?.[1];
  if (version === undefined) throw notOurs;
  if (Number(version) > VERSION) {
    throw new ProductError("invalid_arguments", "A newer parrotscribe wrote this backup. Upgrade to restore it.");
  }
  const line = start.subarray(0, start.indexOf("\n") + 1);
  try {
    return { ...header.parse(JSON.parse(line.toString())), line };
  } catch {
    return refuseDamaged();
  }
}

/** The frames before the end frame, each with how far into the file it reaches. */
export async function* decodeBackup(
  path: string,
  { line }: BackupHeader,
  masterKey: Uint8Array,
): AsyncGenerator<Frame & { offset: number }> {
  const key = frameKey(masterKey, line);
  const file = await open(path);
  try {
    for (let offset = line.length, position = 0; ; position++) {
      const prefix = await readAt(file, offset, PREFIX_BYTES);
      if (prefix.length < PREFIX_BYTES || prefix.readUInt32BE(1) > MAX_FRAME_BYTES) refuseDamaged();
      const sealed = await readAt(file, offset + PREFIX_BYTES, prefix.readUInt32BE(1) + SEAL_OVERHEAD_BYTES);
      const payload = unseal(key, sealed, `${position} ${prefix[0]}`) ?? refuseDamaged();
      if (prefix[0] === frameKinds.end) return;
      offset += PREFIX_BYTES + sealed.length;
      yield { kind: prefix[0], payload, offset };
    }
  } finally {
    await file.close();
  }
}

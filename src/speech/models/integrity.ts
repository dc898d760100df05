import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

/** Hashes are remembered for as long as the app runs and the file looks unchanged. */
const known = new Map<string, { looks: string; hash: string }>();

export async function hashOf(path: string, hash = createHash("sha256")): Promise<string> {
  await pipeline(createReadStream(path), hash);
  return hash.read().toString("hex");
}

/** One hash for all the files, which a missing or unreadable one changes too. */
export async function fingerprint(paths: string[]): Promise<string> {
  const whole = createHash("sha256");
  for (const path of paths) whole.update(await rememberedHash(path).catch(() => "unreadable"));
  return whole.digest("hex");
}

async function rememberedHash(path: string): Promise<string> {
  const { size, ctimeMs } = await stat(path);
  const looks = `${size} ${ctimeMs}`;
  const before = known.get(path);
  const hash = before?.looks === looks ? before.hash : await hashOf(path);
  known.set(path, { looks, hash });
  return hash;
}

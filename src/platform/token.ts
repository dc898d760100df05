import { createHash, randomBytes } from "node:crypto";

/** A token starts with its client's id, so that the shim can say whose hash the app must prove that it knows. */
export function newToken(clientId: string): string {
  return `pst_${clientId}_${randomBytes(32).toString("hex")}`;
}

export function clientIdOf(token: string): string | undefined {
  return /^pst_([0-9a-f]+)_[0-9a-f]{64}$/.exec(token)?.[1];
}

export function hashToken(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

import { join } from "node:path";
import { deriveKey } from "../../store/seal.ts";

export const indexPath = (folder: string): string => join(folder, "search.db");
export const indexKey = (masterKey: Uint8Array): Buffer => deriveKey(masterKey, "search index");

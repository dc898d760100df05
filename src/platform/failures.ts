import { ProductError } from "../contract/errors.ts";
import { logBug } from "./log.ts";

const codeOf = (error: unknown): string => String((error as NodeJS.ErrnoException | undefined)?.code);

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

function storageProblem(error: unknown): string | undefined {
  const code = codeOf(error);
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/.test(code)) {
    return "The disk is full. Free some space and try again; what was stored is safe.";
  }
  if (/^(EROFS|EACCES|EPERM|SQLITE_READONLY|SQLITE_CANTOPEN)/.test(code)) {
    return "A folder that parrotscribe needs is read-only or belongs to another user. Make it writable and try again.";
  }
  if (/^(EIO|SQLITE_IOERR)/.test(code))
    return "The disk failed to read or write. Check it and its free space, then try again.";
  if (/^SQLITE_BUSY/.test(code)) return "Another program is holding the library. Close it and try again.";
  if (isDamage(error))
    return "Part of the library is damaged. Run `parrotscribe doctor` to salvage it, or restore a backup.";
  return undefined;
}

/** Turns any error into one that is safe to show: a known cause with its remedy, or else only a log id. */
export function explain(error: unknown): ProductError {
  if (error instanceof ProductError) return error;
  const logId = logBug(error);
  const problem = storageProblem(error);
  if (problem) return new ProductError("library_unavailable", problem);
  return new ProductError(
    "internal",
    `Something went wrong inside parrotscribe. Report it with entry ${logId} of app.log.`,
  );
}

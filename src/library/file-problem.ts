import { isAbsolute } from "node:path";
import { ProductError } from "../contract/errors.ts";

const causes: Record<string, string | undefined> = {
  ENOENT: "there is no such file or folder. Check the path",
  ENOTDIR: "part of the path is a file, not a folder. Check the path",
  EEXIST: "a file is in the way. Choose another path",
  EISDIR: "it is a folder. Name a file",
  ELOOP: "its links go in a circle. Name the file itself",
  ENAMETOOLONG: "the name is too long. Choose a shorter one",
  EACCES: "you have no permission. Change its permissions, or choose another",
  EPERM: "the system does not let parrotscribe. Allow it in the privacy settings, or choose another",
  EROFS: "the disk is read-only. Choose another",
  ENOSPC: "that disk is full. Free some space, or choose another",
  EFBIG: "that disk cannot hold so large a file. Choose another",
  EBUSY: "another program has it open. Close that",
};

/** Rethrows a failure on one of the owner's own files, as against the library's, with its cause. */
export function fileProblem(verb: "read" | "write", path = "this"): (error: unknown) => never {
  return (error) => {
    const cause = causes[String((error as NodeJS.ErrnoException).code)];
    throw cause ? new ProductError("invalid_arguments", `Cannot ${verb} ${path}: ${cause}.`) : error;
  };
}

/** The app does not run in the caller's folder. */
export function requireAbsolute(path: string): string {
  if (isAbsolute(path)) return path;
  throw new ProductError("invalid_arguments", `Give the whole path of ${path}, from the top of its disk.`);
}

import { resolve, sep } from "node:path";
import { InvalidArgumentError } from "commander";
import { ProductError } from "../contract/errors.ts";
import { expandTilde } from "../platform/home.ts";

export function numberArgument(text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value))
    throw new InvalidArgumentError("Give a number, such as 20 or 1.5.");
  return value;
}

export function listArgument(text: string): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Listings show a tag as #work, so people type it that way. */
export const tagArgument = (text: string): string => text.replace(/^#/, "");
export const tagsArgument = (text: string): string[] => listArgument(text).map(tagArgument);

/** The whole path, for the app, which runs in another folder. A last slash stays: it means a folder to be made. */
export function wholePath(path: string): string {
  // An unset shell variable must not come to mean the current folder.
  if (path === "") throw new ProductError("invalid_arguments", "A path is empty. Name a file or a folder.");
  return resolve(expandTilde(path)) + (/[^/\\][/\\]+$/.test(path) ? sep : "");
}

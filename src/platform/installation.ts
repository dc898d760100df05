import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const packageRoot = dirname(createRequire(import.meta.url).resolve("parrotscribe/package.json"));

/** A file that ships with the product, such as `installedPath("assets", "sample.wav")`. */
export function installedPath(...parts: string[]): string {
  return join(packageRoot, ...parts);
}

/** The built form of `NAME.entry.ts`, to run as a process or a worker thread. */
export function entryPath(name: string): string {
  return installedPath("dist", `${name}.js`);
}

export const version: string = createRequire(import.meta.url)("parrotscribe/package.json").version;

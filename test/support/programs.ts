import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const projectRoot = resolve(import.meta.dirname, "../..");

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

type Skip = (note?: string) => void;

/** Skips the test with the reason, except in CI, where nothing may be missing. */
export function lacking(skip: Skip, reason: string): void {
  if (process.env.CI) throw new Error(reason);
  skip(reason);
}

export function needPrograms({ skip }: { skip: Skip }, ...names: string[]): void {
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length > 0) lacking(skip, `not installed: ${missing.join(", ")}`);
}

/** A path in the public test data, which lies beside the checkout. */
export function dataPath(...parts: string[]): string {
  return join(process.env.PARROTSCRIBE_TEST_DATA ?? resolve(projectRoot, "../shared/data"), ...parts);
}

export function needData({ skip }: { skip: Skip }): void {
  if (!existsSync(dataPath())) lacking(skip, `the public test data is not at ${dataPath()}`);
}

export function ffmpeg(...args: string[]): Buffer {
  const result = spawnSync("ffmpeg", ["-v", "error", "-y", ...args], { maxBuffer: 2 ** 31 });
  if (result.status !== 0) throw new Error(`ffmpeg failed: ${result.stderr}`);
  return result.stdout;
}

/** The demo's two-voice meeting, as arguments for `play_files`. It lasts 29 seconds. */
export const demoMeeting = {
  micFile: join(projectRoot, "scripts/demo/microphone.wav"),
  systemFile: join(projectRoot, "scripts/demo/system.wav"),
};

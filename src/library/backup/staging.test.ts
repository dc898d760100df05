import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { commitRestore, finishRestore, stagingFolder } from "./staging.ts";

const crash = vi.hoisted(() => ({ afterSteps: Infinity }));
vi.mock("node:fs", async (original) => {
  const real = await original<typeof import("node:fs")>();
  const mortal =
    (step: (...args: never[]) => void) =>
    (...args: never[]) => {
      if (crash.afterSteps-- === 0) throw new Error("killed");
      step(...args);
    };
  return { ...real, renameSync: mortal(real.renameSync), rmSync: mortal(real.rmSync) };
});

const OLD = {
  "library.db": "old",
  "library.db-wal": "old",
  "search.db": "old",
  "keys.json": "old",
  "audio/a": "old",
  "notes.txt": "mine",
};
const NEW = { "library.db": "new", "keys.json": "new", "audio/b": "new" };

function fill(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
}

test("a crash at any step of a restore leaves the old library or the new one, after the next start", () => {
  for (let steps = 0, isDone = false; !isDone; steps++) {
    const folder = fs.mkdtempSync(join(tmpdir(), "ps-staging-"));
    fill(folder, OLD);
    fill(stagingFolder(folder), NEW);
    crash.afterSteps = steps;
    try {
      commitRestore(folder);
      isDone = true;
      expect(steps).toBeGreaterThan(8);
    } catch (error) {
      expect((error as Error).message).toBe("killed");
    }
    crash.afterSteps = Infinity;
    finishRestore(folder);
    const files = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name !== "audio");
    const found = Object.fromEntries(files.map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]));
    expect(found).toEqual(steps === 0 ? OLD : { ...NEW, "notes.txt": "mine" });
    fs.rmSync(folder, { recursive: true });
  }
});

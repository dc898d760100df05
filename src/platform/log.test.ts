import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { explain } from "./failures.ts";
import { logTo } from "./log.ts";

test("a bug's message reaches neither the caller nor the log, even one shaped like a stack", () => {
  const folder = mkdtempSync(join(tmpdir(), "ps-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  logTo(join(folder, "app.log"));

  const failure = explain(new SyntaxError("merger\n    at merger talks:10:30"));
  const entry = JSON.parse(readFileSync(join(folder, "app.log"), "utf8"));
  expect(failure).toMatchObject({ code: "internal", message: expect.stringContaining(entry.id) });
  expect(entry).toMatchObject({ kind: "SyntaxError", frames: expect.stringContaining("log.test.ts") });
  expect(JSON.stringify([failure, entry])).not.toContain("merger");
});

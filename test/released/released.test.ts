import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PASSPHRASE } from "../support/app.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { fixedZone, libraryContents } from "./contents.ts";

const fixtures = readdirSync(import.meta.dirname).filter((name) => name.startsWith("format-"));

describe.each(fixtures)("what was stored in %s", (name) => {
  const folder = join(import.meta.dirname, name);
  const { token, recoveryCode, contents } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));

  test("opens whole, with its settings and its client", async () => {
    const app = scratchApp(fixedZone);
    cpSync(join(folder, "home"), app.home.root, { recursive: true });
    await app.serve();
    expect(await libraryContents(app)).toMatchObject(contents);
    expect(await app.json("config")).toMatchObject({ languages: ["en"], silenceStopMinutes: 20 });
    const { sessions } = await (await scratchAgent(app, { token })).call("list_sessions");
    expect(sessions.map((row) => row.title)).toEqual(["Website launch"]);
  });

  test("restores whole from its backup, with the recovery code", async () => {
    const app = await scratchApp(fixedZone).serve({ PARROTSCRIBE_PASSPHRASE: undefined });
    await app.owner.call("restore_backup", {
      path: join(folder, "library.backup"),
      recoveryCode,
      passphrase: PASSPHRASE,
    });
    expect(await libraryContents(app)).toMatchObject(contents);
  });
});

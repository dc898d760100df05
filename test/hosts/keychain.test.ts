import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { TestApp } from "../support/app.ts";
import { keychainPrograms, TestKeychain } from "../support/keychain.ts";
import { connectAgent } from "../support/mcp.ts";
import { needPrograms } from "../support/programs.ts";
import { hostFile } from "./host-files.ts";

test("A5 the credential is only in the Secret Service, and outlasts a lock and a new login", async (context) => {
  needPrograms(context, ...keychainPrograms);
  const keychain = await TestKeychain.start();
  onTestFinished(() => keychain.dispose());
  const app = await TestApp.start(keychain.env);
  onTestFinished(() => app.dispose());

  expect((await app.json("connect", "claude-desktop")).notes.join()).not.toContain("keychain");
  expect(await keychain.itemCount()).toBe(1);
  const files = readdirSync(app.scratch, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  for (const file of files) expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toMatch(/pst_\w{70}/);
  const launch = hostFile(app, "claude-desktop").entry();
  expect(Object.keys(launch.env)).toEqual(["PARROTSCRIBE_HOME"]);

  await keychain.lock();
  const agent = await connectAgent(app, { launch, era: "legacy" });
  onTestFinished(() => agent.close());
  expect((await agent.call("list_sessions")).error).toMatchObject({
    code: "not_running",
    message: expect.stringContaining("keychain"),
  });

  await app.stop();
  await keychain.logIn();
  await app.serve(keychain.env);
  const later = await connectAgent(app, { launch, era: "legacy" });
  onTestFinished(() => later.close());
  expect(await later.call("list_sessions")).toMatchObject({ totalCount: 0 });

  await app.json("disconnect", "claude-desktop");
  expect(await keychain.itemCount()).toBe(0);
});

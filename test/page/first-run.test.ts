import { expect, onTestFinished, test } from "vitest";
import { scratchApp } from "../support/fixtures.ts";
import { keychainPrograms, TestKeychain } from "../support/keychain.ts";
import { needPrograms } from "../support/programs.ts";
import { button, openSettings, sharedBrowser } from "./fixtures.ts";

const open = sharedBrowser();

test("with a keychain the first run asks for no passphrase, and the library opens by itself", async (context) => {
  needPrograms(context, ...keychainPrograms);
  const keychain = await TestKeychain.start();
  onTestFinished(() => keychain.dispose());
  const app = await scratchApp({ ...keychain.env, PARROTSCRIBE_PASSPHRASE: undefined }).serve();
  const page = await open(app);
  expect(await page.getByLabel("System keychain").isChecked()).toBe(true);
  expect(await page.getByLabel("New passphrase").count()).toBe(0);
  await button(page, "Create the library").click();
  await page.getByText("Save your recovery code").waitFor();

  await app.stop();
  await app.serve();
  expect(await app.owner.call("get_app", {})).toMatchObject({ library: "ready", hasPassphrase: false });
  expect(await keychain.itemCount()).toBe(1);
});

test("the settings say when the environment overrides the choice of model", async () => {
  const page = await open(await scratchApp().serve());
  await openSettings(page, "Transcription");
  expect(await page.getByText("sets the model for now").innerText()).toContain("PARROTSCRIBE_MODEL");
});

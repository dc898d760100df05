import { expect, test } from "vitest";
import { readAudio } from "../../bench/support/meeting.ts";
import { databasePath } from "../../src/store/store.ts";
import { destroyPage, flipBit } from "../keeping/helpers.ts";
import { PASSPHRASE, type TestApp } from "../support/app.ts";
import { seedAudio } from "../support/audio.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import { freePort } from "../support/mcp.ts";
import { needData, needPrograms } from "../support/programs.ts";
import { button, entry, eventually, line, link, sharedBrowser } from "./fixtures.ts";
import { keyboardOf } from "./keyboard.ts";
import { checkScreen } from "./screens.ts";

const open = sharedBrowser();

async function openByKeyboard(app: TestApp) {
  const page = await open(app);
  const keys = keyboardOf(page);
  async function settings(section: string) {
    if (!page.url().includes("/settings/")) await keys.use(link(page, "Settings"));
    await keys.use(link(page.getByRole("navigation", { name: "Settings" }), section));
  }
  return {
    ...keys,
    page,
    settings,
    push: (name: string) => keys.use(button(page, name)),
    flip: (name: string) => keys.use(page.getByRole("switch", { name }), "Space"),
    fill: (label: string, text: string) => keys.typeInto(page.getByLabel(label, { exact: true }), text),
    see: (text: string | RegExp) => page.getByText(text).first().waitFor(),
  };
}

test("first run, a new passphrase and recovery code, quitting and unlocking", async () => {
  const app = await scratchApp({ PARROTSCRIBE_PASSPHRASE: undefined }).serve();
  const { page, press, use, push, fill, see, settings } = await openByKeyboard(app);
  async function choosePassphrase(passphrase: string) {
    await fill("New passphrase", passphrase);
    await fill("Repeat it", passphrase);
    await press("Enter");
  }
  await choosePassphrase(PASSPHRASE);
  const firstCode = await page.locator(".secret code").innerText();
  await use(page.getByLabel("I have saved it"), "Space");
  await push("Continue");
  await see("Get the speech model");
  await use(button(page, /^Continue/));
  await push("Test both");
  await push("Continue");
  await push("Connect Cursor");
  await button(page, "Manage Cursor").waitFor();
  await push("Open the library");

  await settings("Security");
  await push("Change…");
  await choosePassphrase("another passphrase");
  await see("lock is changed");
  expect(await page.locator(":focus").innerText()).toBe("Change…");
  await push("New code…");
  await push("Make a code");
  const recoveryCode = await page.locator(".secret code").innerText();
  await push("I have saved it");

  await settings("General");
  await use(page.getByLabel("Appearance"), "End");
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
  await push("Quit…");
  await push("Quit");
  await see("parrotscribe has stopped");
  await eventually(() => app.process?.exitCode).toBe(0);
  expect(await page.getByRole("dialog").count()).toBe(0);

  await app.serve();
  await fill("Passphrase", `${PASSPHRASE}\n`);
  await page.locator(".problem").waitFor();
  await fill("Passphrase", "another passphrase\n");
  await see("Library folder");
  const recover = (code: string) => app.owner.call("recover_library", { recoveryCode: code, passphrase: PASSPHRASE });
  await expect(recover(firstCode)).rejects.toThrow(/code/);
  await recover(recoveryCode);
});

test("the settings, an approval and transcribing again", async (context) => {
  needPrograms(context, "ffmpeg");
  needData(context);
  const app = await scratchApp({ PARROTSCRIBE_MODEL: undefined }).serve();
  await app.owner.call("update_settings", { model: "whisper-tiny" });
  await app.withStore((store) => {
    const session = seedSession(store, { title: "Reading", hasAudio: 1, lines: [["Reader", "Misheard."]] });
    return seedAudio(store, session, { F: readAudio("speech/en/1089-134691-0001.flac") });
  });
  const { page, press, use, push, flip, fill, see, pick, settings } = await openByKeyboard(app);
  const stored = () => app.owner.call("get_settings", {});

  await settings("AI Apps");
  await use(page.locator("summary"));
  expect(await page.getByRole("switch", { name: "Loopback HTTP" }).isDisabled()).toBe(true);
  await flip("Allow AI apps");
  // The page's own port is one that is surely taken.
  await fill("Port", new URL(page.url()).port);
  await flip("Loopback HTTP");
  await page.locator(".problem").waitFor();
  await checkScreen(page, "http-port-taken");
  const port = await freePort();
  await fill("Port", `${port}\n`);
  await see(`http://127.0.0.1:${port}`);
  expect((await fetch(`http://127.0.0.1:${port}/mcp`, { method: "POST" })).status).toBe(401);
  await flip("Loopback HTTP");
  await eventually(stored).toMatchObject({ mcpEnabled: true, mcpHttpPort: 0 });
  await push("New token");
  await fill("Name", "My script\n");
  const token = await page.locator(".secret code").innerText();
  await push("Done");
  await push("Manage My script");
  await use(page.getByRole("radio", { checked: true }), "ArrowDown");
  await press("ArrowUp");
  await use(page.getByLabel("Limit how often"), "Space");
  await push("Save");
  await eventually(() => app.owner.call("list_clients", {})).toMatchObject({ clients: [{ rateLimited: false }] });

  await settings("Audio");
  await use(page.getByLabel("Stop when nobody speaks"), "ArrowDown");
  await settings("Transcription");
  await fill("Add a language", "English\n");
  await push("Use whisper-base");
  await page.locator(".row", { hasText: "whisper-base" }).getByText("In use").waitFor();
  await flip("Use the GPU");
  await settings("Voices");
  await flip("Tell voices apart");
  await pick(button(page, "Actions for Reader"), "Rename");
  await fill("Name", "Narrator\n");
  await button(page, "Actions for Narrator").waitFor();
  await settings("Storage");
  await use(page.getByLabel("Keep audio"), "End");
  await push("Apply");
  await push("Back up…");
  await fill("Folder or file", `${app.scratch}\n`);
  await see(/^Saved 1 session/);
  expect(await stored()).toMatchObject({
    silenceStopMinutes: 30,
    languages: ["en"],
    model: "whisper-base",
    gpu: false,
    speakerLabels: false,
    audioRetentionDays: 730,
  });

  await use(entry(page, "Reading"));
  await pick(button(page, "More"), "Transcribe");
  // Held back, so that a quick computer is not done before the page has been looked at.
  await page.route("**/transcribe_again", (route) => see("Transcribing…").then(() => route.continue()));
  await push("Replace the transcript");
  await see("The new transcript is ready");
  await line(page, /paced up and down/i).waitFor();
  expect(await line(page, "Misheard").count()).toBe(0);

  const agent = await scratchAgent(app, { token });
  const sessionId = new URL(page.url()).pathname.split("/").pop();
  const denied = agent.call("delete_session", { sessionId });
  await page.getByRole("alertdialog").waitFor();
  // Keys that were meant for the screen beneath answer nothing.
  await press("Enter", "Space");
  await push("Deny");
  expect((await denied).error.code).toBe("approval_denied");
  await page.getByRole("alertdialog").waitFor({ state: "detached" });
  const allowed = agent.call("delete_audio", { sessionId });
  await push("Allow once");
  expect(await allowed).toMatchObject({ hasAudio: false });
});

test("repairing a library that does not open, and one that does", async () => {
  const app = await scratchApp().serve();
  await app.stop();
  const doomed = await app.withStore((store) => {
    const lines = Array.from({ length: 400 }, (_, index): [string, string] => ["Me", `Item ${index} of the agenda.`]);
    seedSession(store, { title: "Board", lines });
    return store
      .sql<number>("SELECT pageno FROM dbstat WHERE name = 'segments' AND pagetype = 'leaf'")
      .pluck()
      .all()[1];
  });
  const database = databasePath(app.home.library);
  flipBit(database, 300);
  await app.serve();
  const { page, push, fill, see, settings } = await openByKeyboard(app);
  await fill("Passphrase", `${PASSPHRASE}\n`);
  await push("Repair the library…");
  await fill("The library’s passphrase", `${PASSPHRASE}\n`);
  await see("Flipped bits put right");
  await push("Done");
  await entry(page, "Board").waitFor();

  await app.stop();
  destroyPage(database, doomed);
  await see("parrotscribe has stopped");
  await app.serve();
  await page.getByText("parrotscribe has stopped").waitFor({ state: "detached" });
  await settings("Storage");
  await push("Check");
  await push("Repair…");
  await push("Repair");
  await see(/Segments lost: \d+ of "Board"/);
  await checkScreen(page, "repaired");
  await push("Done");
  await entry(page, "Board").waitFor();
  expect(await page.getByText("The database is damaged").count()).toBe(0);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAudio } from "../../bench/support/meeting.ts";
import { PASSPHRASE } from "../support/app.ts";
import { scratchAgent, scratchApp } from "../support/fixtures.ts";
import { dataPath, needData, needPrograms } from "../support/programs.ts";
import { SoundServer } from "../support/pulse.ts";
import { pulseAudio } from "../support/sound-daemons.ts";
import {
  audioSeconds,
  button,
  dragIn,
  entries,
  entry,
  eventually,
  line,
  link,
  openSettings,
  sharedBrowser,
} from "./fixtures.ts";
import { checkScreen } from "./screens.ts";

const open = sharedBrowser();
const speech = (name: string) => `speech/en/${name}.flac`;

test("from first run, through a real recording, to answering an AI app, without the terminal", {
  timeout: 600_000,
}, async (context) => {
  needPrograms(context, "ffmpeg", ...pulseAudio.programs);
  needData(context);
  const sound = await SoundServer.start();
  onTestFinished(() => sound.dispose());
  const app = await scratchApp({ ...sound.env, PARROTSCRIBE_PASSPHRASE: undefined }).serve();
  const page = await open(app);
  const waiting = readAudio(speech("1089-134691-0001"));
  const story = readAudio(speech("121-127105-0001"));
  const level = (name: string) => page.getByRole("meter", { name }).evaluate((meter: HTMLMeterElement) => meter.value);

  // First run.
  await page.getByLabel("New passphrase").fill(PASSPHRASE);
  await page.getByLabel("Repeat it").fill(PASSPHRASE);
  await checkScreen(page, "welcome-encryption");
  await button(page, "Create the library").click();
  const recoveryCode = await page.locator(".secret code").innerText();
  await checkScreen(page, "welcome-recovery-code");
  await page.getByLabel("I have saved it").check();
  await button(page, "Continue").click();
  await page.getByText("Ready", { exact: true }).waitFor({ timeout: 300_000 });
  await checkScreen(page, "welcome-model");
  await button(page, "Continue").click();
  await button(page, "Test both").click();
  const testSounds = Promise.all([sound.play("desk_room", waiting), sound.play("speakers", story)]);
  await eventually(async () =>
    Math.min(await level("Microphone level"), await level("System audio level")),
  ).toBeGreaterThan(0.2);
  await eventually(() => page.getByText("Working").count()).toBe(2);
  await checkScreen(page, "welcome-audio");
  await testSounds;
  await button(page, "Continue").click();
  await button(page, "Connect Cursor").click();
  await button(page, "Manage Cursor").waitFor();
  await checkScreen(page, "welcome-apps");
  await button(page, "Open the library").click();
  await page.getByText("Ready for your first meeting").waitFor();
  await checkScreen(page, "library-empty");

  // The client starts the shim exactly as the host's configuration says.
  const { mcpServers } = JSON.parse(readFileSync(join(app.env.HOME, ".cursor/mcp.json"), "utf8"));
  const agent = await scratchAgent(app, { launch: mcpServers.parrotscribe });

  // Recording.
  await button(page, "Start recording").click();
  await page.getByText("Words appear here").waitFor();
  expect(await page.title()).toBe("● Recording · parrotscribe");
  const { sessionId } = await agent.call("live_transcript");
  await page.getByText("Cursor is listening").waitFor();
  await sound.play("desk_room", waiting);
  await line(page, /paced up and down/i).waitFor();
  await page.getByLabel("Add a note at this moment").fill("Ask about the wait");
  await page.keyboard.press("Enter");
  await line(page, "Ask about the wait").waitFor();
  await page.keyboard.press("Alt+m");
  await page.getByText("Your microphone is muted").waitFor();
  await Promise.all([sound.play("speakers", story), page.locator(".unconfirmed").waitFor()]);
  await line(page, /told a story/i).waitFor();
  await button(page, "Unmute").click();
  await checkScreen(page, "recording");

  await sound.stop();
  await page.getByRole("alert").getByText("Nothing is being recorded").waitFor();
  expect(await page.title()).toContain("check audio");
  await checkScreen(page, "recording-trouble");
  await button(page.getByRole("main"), "Stop recording").click();
  await button(page, "Play").waitFor();
  await eventually(() => page.title()).toBe("parrotscribe");

  // Importing, searching, playing and naming.
  await dragIn(page, [dataPath(speech("1089-134691-0004"))]);
  await page.getByText("1 file imported").waitFor();
  await button(page, "Close").click();
  await entry(page, "1089").click();
  await line(page, /satisfaction/i).waitFor();
  await page.getByLabel("Search the library").fill("told a stor");
  await entries(page)
    .filter({ has: page.locator("mark") })
    .click();
  const { segments } = await app.owner.call("get_segments", { sessionId });
  const told = segments.find(({ text }) => /told a story/i.test(text));
  expect(page.url()).toContain(`${sessionId}?segment=${told.segment}`);
  await button(page, "Play").click();
  await eventually(() => audioSeconds(page)).toBeGreaterThan(told.startMs / 1000 + 0.5);
  await page.keyboard.press("Space");
  await button(page, `Name or merge ${told.speaker}`).click();
  await page.getByLabel("Name", { exact: true }).fill("Narrator");
  await button(page, "Save").click();
  await button(page, "Name or merge Narrator").waitFor();
  expect((await agent.call("read_transcript", { sessionId })).transcript).toContain("Narrator");

  // Approvals, on whatever screen is open.
  const approval = page.getByRole("alertdialog");
  const allowed = agent.call("delete_audio", { sessionId });
  await eventually(() => approval.innerText()).toMatch(/Cursor[\s\S]*audio[\s\S]*Recording 20[\s\S]*Denied in \d+ s/);
  await button(approval, "Allow once").click();
  expect(await allowed).toMatchObject({ hasAudio: false });
  await openSettings(page, "AI Apps");
  const denied = agent.call("delete_session", { sessionId });
  await button(approval, "Deny").click();
  expect((await denied).error.code).toBe("approval_denied");
  await page.locator(".row", { hasText: "Delete a session" }).getByText("Refused").waitFor();
  await page.locator(".row", { hasText: "Delete the audio" }).getByText("Done").waitFor();

  await button(page, "Manage Cursor").click();
  await page.getByLabel("Simple").check();
  await button(page, "Save").click();
  await page.getByText("Simple · Last used").waitFor();
  expect((await agent.call("delete_session", { sessionId })).error.code).toBe("not_permitted");
  await button(page, "Manage Cursor").click();
  await button(page, "Disconnect").click();
  await button(page.getByRole("dialog", { name: "Disconnect Cursor?" }), "Disconnect").click();
  await button(page, "Connect Cursor").waitFor();
  expect(readFileSync(join(app.env.HOME, ".cursor/mcp.json"), "utf8")).not.toContain("parrotscribe");

  // The code that the first run showed opens the library.
  await app.stop();
  await app.serve();
  await page.getByText("Your library is locked").waitFor();
  await checkScreen(page, "unlock");
  await button(page, "Use the recovery code").click();
  await page.getByLabel("Recovery code").fill(recoveryCode.toLowerCase());
  await page.getByLabel("New passphrase").fill("another passphrase");
  await page.getByLabel("Repeat it").fill("another passphrase");
  await checkScreen(page, "recover");
  await button(page, "Recover").click();
  await link(page, /Narrator/).waitFor();
});

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Audit } from "../../src/access/audit.ts";
import { scratchAgent, sharedApp } from "../support/fixtures.ts";
import {
  button,
  choose,
  dragIn,
  entries,
  entry,
  eventually,
  line,
  link,
  openSettings,
  sharedBrowser,
} from "./fixtures.ts";
import { withSampleLibrary } from "./sample-library.ts";
import { checkScreen } from "./screens.ts";

const app = sharedApp();
const open = sharedBrowser();
let sessionId: string;

beforeAll(async () => {
  // A mutation that began and never ended, as a crash leaves it.
  const client = { id: "0", name: "Note taker" } as never;
  sessionId = await withSampleLibrary(app, (store) =>
    new Audit(store).begin("update_session", { client, tool: "update_session" }),
  );
});

test("the library and a session", async () => {
  const page = await open(app);
  await entries(page).first().waitFor();
  await checkScreen(page, "library");
  await page.getByLabel("Search the library").fill("launch");
  await button(page, "Filters").click();
  await page.getByText("4 sessions").waitFor();
  await checkScreen(page, "search");
  await button(page, "Filters").click();
  await page.getByLabel("Search the library").fill("");

  await entry(page, "Launch planning").click();
  await line(page, "We can fix that").locator("p").click();
  await button(page, "Pause").click();
  await checkScreen(page, "session");
  await page.keyboard.press("n");
  await button(page, "More").click();
  await checkScreen(page, "session-notes-menu");
  await page.keyboard.press("Escape");
  await button(page, "Find in this transcript").click();
  await page.keyboard.type("migration");
  await line(page, "It holds for").press("e");
  await checkScreen(page, "session-find-correct");
  await button(page, "Name or merge Speaker 4").click();
  await checkScreen(page, "name-speaker");
  await page.keyboard.press("Escape");

  const agent = await scratchAgent(app, { name: "Assistant" });
  const asked = agent.call("delete_session", { sessionId });
  await button(page, "Allow once").click({ trial: true });
  expect(await page.title()).toBe("Approval needed · parrotscribe");
  await checkScreen(page, "approval");
  await page.keyboard.press("Escape");
  expect((await asked).error.code).toBe("approval_denied");
  await agent.call("read_transcript", { sessionId });

  const files = ["Weekly sync.vtt", "Empty.txt"].map((name) => join(app.scratch, name));
  writeFileSync(files[0], "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Design>Nothing to report.\n");
  writeFileSync(files[1], "");
  await dragIn(page, files, ["dragEnter", "dragOver"]);
  await page.getByText("Drop to import").waitFor();
  await checkScreen(page, "drop");
  await dragIn(page, files);
  await page.getByText("1 file imported, 1 failed").waitFor();
  await checkScreen(page, "imports");
});

test("AI apps: the switch, tokens shown once, terms, and an unknown outcome", async () => {
  const page = await open(app);
  await app.owner.call("set_mcp", { enabled: false });
  await openSettings(page, "AI Apps");
  await page.getByRole("switch", { name: "Allow AI apps", checked: false }).click();
  await eventually(() => app.owner.call("get_mcp", {})).toMatchObject({ enabled: true });
  await page.getByText("Advanced").click();
  await button(page, "New token").click();
  await page.getByLabel("Name", { exact: true }).fill("My script");
  await button(page, "Create").click();
  const token = await page.locator(".secret code").innerText();
  await checkScreen(page, "token");
  await button(page, "Done").click();
  expect(await page.content()).not.toContain(token);
  const agent = await scratchAgent(app, { token });

  await button(page, "Manage My script").click();
  await page.getByLabel("Add a tag").fill("finance");
  await page.keyboard.press("Enter");
  await checkScreen(page, "manage-client");
  await button(page, "Save").click();
  await page.getByText("Tagged finance").waitFor();
  expect((await agent.call("list_sessions")).sessions.map(({ title }) => title)).toEqual(["Budget review"]);
  await page.getByText("Outcome unknown").scrollIntoViewIfNeeded();
  await checkScreen(page, "settings-activity");
  await page.getByText("Allow AI apps", { exact: true }).scrollIntoViewIfNeeded();
  await checkScreen(page, "settings-ai-apps");
});

test("the other settings", async () => {
  const page = await open(app);
  await openSettings(page, "Audio");
  await page.getByLabel("Stop when nobody speaks").selectOption("30");
  await checkScreen(page, "settings-audio");

  await link(page, "Transcription").click();
  await page.getByLabel("Add a language").fill("german");
  await page.getByLabel("Add a term").fill("Kubernetes, Ærø");
  await page.keyboard.press("Enter");
  await eventually(() => app.owner.call("get_vocabulary", {})).toEqual({ terms: ["Kubernetes", "Ærø"] });
  expect(await app.owner.call("get_settings", {})).toMatchObject({ languages: ["de"], silenceStopMinutes: 30 });
  await checkScreen(page, "settings-transcription");

  await link(page, "Voices").click();
  await choose(page, button(page, "Actions for Auditor"), "Forget");
  await button(page, "Forget").click();
  await button(page, "Actions for Auditor").waitFor({ state: "detached" });
  await checkScreen(page, "settings-voices");

  await link(page, "Storage").click();
  await button(page, "Back up…").click();
  const backup = join(app.scratch, "library.backup");
  await page.getByLabel("Folder or file").fill(backup);
  await button(page, "Back up").click();
  await page.getByText(/^Saved \d+ sessions/).waitFor();
  expect(existsSync(backup)).toBe(true);
  await page.getByLabel("Keep sessions").selectOption("30");
  await page.getByText("This deletes 1 session now").waitFor();
  await checkScreen(page, "settings-storage");
  const oldest = () => app.owner.call("search_sessions", { query: "backups" }).then(({ totalCount }) => totalCount);
  expect(await oldest()).toBe(1);
  await button(page, "Delete and apply").click();
  await eventually(oldest).toBe(0);
  await page.getByLabel("Keep sessions").selectOption("0");
  await button(page, "Apply").click();
  await button(page, "Restore…").click();
  await page.getByLabel("full path").fill(backup);
  await button(page, "Continue").click();
  await button(page, "Replace the library").waitFor();
  await checkScreen(page, "restore");
  await button(page, "Replace the library").click();
  await page.getByText(/^Restored \d+ sessions/).waitFor();
  await entry(page, "Launch planning").waitFor();
  expect(await oldest()).toBe(1);

  await button(page, "Check").click();
  await page.getByText("OK", { exact: true }).first().waitFor();

  await link(page, "Security").click();
  await checkScreen(page, "settings-security");
  await link(page, "General").click();
  await checkScreen(page, "settings-general");
  await page.getByLabel("Appearance").selectOption("dark");
  await page.reload();
  await eventually(() => page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(28, 29, 28)");
});

test("loading, failure, a stopped app and a spent link", async () => {
  const page = await open(app);
  await entries(page).first().waitFor();
  await page.keyboard.press("?");
  await checkScreen(page, "shortcuts");
  await page.keyboard.press("Escape");
  await page.route("**/get_session", () => {});
  await entry(page, "Budget review").click();
  await checkScreen(page, "loading");
  await app.stop();
  await page.getByText("parrotscribe has stopped").waitFor();
  await entry(page, "Design critique").click();
  await page.getByText("This could not be loaded").waitFor();
  await checkScreen(page, "offline");
  await page.unroute("**/get_session");
  await app.serve();
  await line(page, "The empty state").waitFor();

  await page.context().clearCookies();
  await page.reload();
  await page.getByText("This browser needs a new link").waitFor();
  await checkScreen(page, "signed-out");
});

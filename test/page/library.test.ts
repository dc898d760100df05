import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { NARROW } from "../support/browser.ts";
import { sharedApp } from "../support/fixtures.ts";
import { seedSession } from "../support/library.ts";
import {
  audioSeconds,
  button,
  choose,
  dragIn,
  entries,
  entry,
  eventually,
  line,
  link,
  sharedBrowser,
} from "./fixtures.ts";
import { keyboardOf } from "./keyboard.ts";
import { withSampleLibrary } from "./sample-library.ts";
import { checkScreen } from "./screens.ts";

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

const app = sharedApp();
const open = sharedBrowser();
let planningId: string;
let longId: string;

beforeAll(async () => {
  planningId = await withSampleLibrary(app, (store) => {
    const lines = Array.from({ length: 3000 }, (_, index): [string, string] => [
      `Speaker ${(index % 3) + 1}`,
      index === 2344
        ? "The café on the corner sells gooseberries."
        : `This is line ${index + 1}. ${"And so on. ".repeat(index % 17)}`,
    ]);
    longId = seedSession(store, { title: "The long one", lines, startedAtMs: Date.parse("2021-01-01") }).id;
    seedSession(store, {
      title: MARKUP,
      tags: ["<i>"],
      lines: [[MARKUP, `zebra ${MARKUP}`]],
      startedAtMs: Date.parse("2020-06-01"),
    });
    for (let day = 0; day < 400; day++)
      seedSession(store, { title: `Old ${day}`, startedAtMs: Date.parse("2020-01-01") - day * 86_400_000 });
  });
});

const isOnScreen = (element: Element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
};
const focusedText = (page) => page.locator(":focus").innerText();

test("a search result opens at its line, deep in a transcript that is loaded only in part", async () => {
  const page = await open(app);
  const asked: { limit?: number }[] = [];
  page.on("request", (request) => request.url().endsWith("get_segments") && asked.push(request.postDataJSON()));
  await page.getByLabel("Search the library").pressSequentially("cafe gooseb");
  await eventually(() => entries(page).locator("mark").allInnerTexts()).toEqual(["café", "gooseberries"]);
  await page.keyboard.press("Enter");

  await eventually(() => line(page, "gooseberries").evaluate(isOnScreen)).toBe(true);
  expect(await line(page, "gooseberries").locator("mark").allInnerTexts()).toEqual(["café", "gooseberries"]);
  expect(page.url()).toMatch(new RegExp(`/sessions/${longId}\\?segment=2345$`));
  expect(await page.title()).toBe("parrotscribe");
  expect(await page.getByRole("article").count()).toBeLessThan(60);
  expect(asked.reduce((sum, { limit }) => sum + limit, 0)).toBeLessThanOrEqual(400);

  await page.reload();
  await eventually(() => line(page, "gooseberries").evaluate(isOnScreen)).toBe(true);
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("LINE 77.");
  await page.getByText("1 of 1").waitFor();
  await eventually(() => line(page, "line 77.").evaluate(isOnScreen)).toBe(true);
});

test("filters narrow the list, with or without words", async () => {
  const page = await open(app);
  const titles = () => page.locator(".entry-title").allInnerTexts();
  await button(page, "Filters").click();
  await page.getByLabel("Speaker").selectOption("Finance");
  await eventually(titles).toEqual(["Budget review", "Roadmap for the next quarter"]);
  await page.getByLabel("Search the library").fill("launch");
  await page.getByLabel("Tag").selectOption("finance");
  await eventually(titles).toEqual(["Budget review"]);
  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await page.getByText("Nothing found").waitFor();
});

test("titles, names, tags and speech are only ever text", async () => {
  const page = await open(app);
  await page.getByLabel("Search the library").fill("zebra");
  await entry(page, `zebra ${MARKUP}`).click();
  await line(page, `zebra ${MARKUP}`).waitFor();
  expect(await page.getByLabel("Title", { exact: true }).inputValue()).toBe(MARKUP);
  await button(page, `Name or merge ${MARKUP}`).click();
  await page.getByRole("dialog", { name: `Who is ${MARKUP}?` }).waitFor();
  expect(await page.locator("img[src=x], b, i").count()).toBe(0);
});

test("lines that cannot be read say so, and can be asked for again", async () => {
  const page = await open(app);
  await page.goto(`/sessions/${longId}`);
  await page.getByRole("article").first().waitFor();
  await page.route("**/get_segments", (route) => route.abort());
  await page.getByRole("article").first().press("End");
  await eventually(() => focusedText(page)).toBe("Try again");
  await checkScreen(page, "lines-failed");
  await button(page, "Find in this transcript").click();
  await page.getByText("Could not be searched").waitFor();
  await page.unroute("**/get_segments");
  await button(page, "Try again").last().press("Enter");
  await page.locator("article[data-row='2999']").waitFor();
});

test("the keyboard alone searches, plays, corrects, names, notes and crosses long lists", async () => {
  const page = await open(app);
  const { press, reach } = keyboardOf(page);
  await entry(page, "Launch planning").waitFor();
  await press("/", "ArrowDown", "End");
  await eventually(() => focusedText(page)).toMatch(/^Old 399/);
  await press("ArrowUp");
  await eventually(() => focusedText(page)).toMatch(/^Old 398/);
  await press("/");
  await page.keyboard.type("twelfth");
  await entry(page, "twelfth").waitFor();
  await press("Enter");
  await line(page, "I like that").waitFor();

  await reach(page.locator("article[tabindex='0']"));
  await press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await eventually(() => page.locator("article[aria-current]").innerText()).toContain("The screens exist already");
  await press("Space");
  await button(page, "Play").waitFor();
  const pausedAt = await audioSeconds(page);
  await press("j");
  await eventually(() => audioSeconds(page)).toBeCloseTo(pausedAt - 10, 0);

  await press("e");
  await page.keyboard.type(" Roughly?");
  await press("Enter");
  await eventually(() => page.locator("article:focus").innerText()).toContain("How much work is it? Roughly?");
  await press("ArrowDown", "ArrowDown", "ArrowDown", "Tab", "Enter");
  await page.keyboard.type("Support");
  await press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await eventually(() => focusedText(page)).toBe("Support");
  await press("n");
  await page.keyboard.type("Typed blind");
  await press("Enter");
  await page.locator(".note", { hasText: "Typed blind" }).waitFor();
  await press("Escape", "?");
  await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();

  const { segments } = await app.owner.call("get_segments", { sessionId: planningId });
  expect(segments[4].text).toBe("I like that. How much work is it? Roughly?");
  expect(segments[7].speaker).toBe("Support");
});

test("in a narrow window a session is renamed, tagged, merged, hidden, exported and deleted", async () => {
  const page = await open(app, { viewport: NARROW, permissions: ["clipboard-read", "clipboard-write"] });
  const stored = () => app.owner.call("get_session", { sessionId: planningId });
  await entry(page, "Launch planning").click();
  await page.getByLabel("Title", { exact: true }).fill("Launch: dates & prices");
  await page.getByLabel("Add a tag").fill("Q1, urgent");
  await page.keyboard.press("Enter");
  await button(page, "Remove q1").waitFor();
  await button(page, "Remove product").click();
  await choose(page, button(page, "More"), "Make private");
  await eventually(stored).toMatchObject({
    title: "Launch: dates & prices",
    tags: ["launch", "q1", "urgent"],
    private: true,
  });

  await line(page, "It holds for the desktop").hover();
  await choose(page, button(line(page, "It holds for the desktop"), "Line actions"), "Copy a link");
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${page.url()}?segment=2`);
  await choose(page, button(line(page, "It holds for the desktop"), "Line actions"), "Change the speaker");
  await button(page.getByRole("dialog"), "Design").click();
  await button(page, "Save").click();
  await button(line(page, "It holds for the desktop"), "Design").waitFor();
  await button(page, "Speakers").click();
  await button(page, "Name or merge Design").click();
  await button(page.getByRole("dialog"), "Engineering").click();
  await button(page, "Merge").click();
  await eventually(async () => (await stored()).speakers.map(({ name }) => name)).not.toContain("Design");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    choose(page, button(page, "Export"), "Markdown"),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Offline sync is finished");

  await choose(page, button(page, "More"), "Delete the audio");
  await button(page, "Delete").click();
  await page.locator("audio").waitFor({ state: "detached" });
  await choose(page, button(page, "More"), "Delete the session");
  await button(page, "Delete").click();
  await entry(page, "Daily stand-up").waitFor();
  await page.goto(`/sessions/${planningId}`);
  await page.getByText("This session is not here").waitFor();
});

test("a dropped folder is imported, and a file that cannot be says why", async () => {
  const page = await open(app);
  const folder = join(app.scratch, "dropped");
  mkdirSync(folder);
  writeFileSync(
    join(folder, "Réunion 会議.vtt"),
    "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Chair>Minutes about rhubarb.\n",
  );
  writeFileSync(join(folder, "photo.bin"), Buffer.alloc(30_000_000, "\x00\x01\xfe", "latin1"));
  await entries(page).first().waitFor();
  await dragIn(page, [folder]);
  await page.getByText("1 file imported, 1 failed").waitFor();
  expect(await page.locator("[data-state=failed] small").innerText()).not.toMatch(/not running|went wrong|^$/);
  await link(page, "Réunion 会議.vtt").click();
  await line(page, "Minutes about rhubarb").waitFor();
});

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { PASSPHRASE } from "../support/app.ts";
import { launchOptions } from "../support/browser.ts";
import { scratchApp } from "../support/fixtures.ts";
import { audioSeconds, button, entry, eventually, line, sharedBrowser } from "./fixtures.ts";
import { withSampleLibrary } from "./sample-library.ts";

const open = sharedBrowser();

async function sampleApp() {
  const app = await scratchApp().serve();
  return { app, sessionId: await withSampleLibrary(app) };
}

test("eight tabs all stay current, also after the first closes and the app is killed and comes back locked", async () => {
  const { app, sessionId } = await sampleApp();
  const first = await open(app);
  const tabs = [];
  while (tabs.length < 7) {
    tabs.push(await first.context().newPage());
    await tabs.at(-1).goto(`/sessions/${sessionId}`);
    await line(tabs.at(-1), "I like that").waitFor();
  }
  await first.close();
  await app.owner.call("update_session", { sessionId, title: "Renamed elsewhere" });
  for (const tab of tabs) await entry(tab, "Renamed elsewhere").waitFor();

  await app.stop("SIGKILL");
  for (const tab of tabs) await tab.getByText("parrotscribe has stopped").waitFor();
  await app.serve({ PARROTSCRIBE_PASSPHRASE: undefined });
  const last = tabs[6];
  await last.getByLabel("Passphrase").fill("not the passphrase");
  await button(last, "Unlock").click();
  await last.getByText("That passphrase is wrong").waitFor();
  await last.getByLabel("Passphrase").fill(PASSPHRASE);
  await last.keyboard.press("Enter");
  for (const tab of tabs) await line(tab, "I like that").waitFor();

  await last.reload();
  await line(last, "I like that").locator("p").click();
  await eventually(() => audioSeconds(last)).toBeGreaterThan(28.6);
});

test("a program that takes the port gets no credential, and a stored pass dies with the app", async () => {
  const { app } = await sampleApp();
  const page = await open(app);
  await entry(page, "Launch planning").waitFor();
  const before = await page.context().storageState();
  const { port } = new URL(page.url());
  await app.stop();
  await page.getByText("parrotscribe has stopped").waitFor();

  const seen: string[] = [];
  const squatter = createServer(async (request, response) => {
    const fields = [...new URLSearchParams(await text(request)).keys()];
    seen.push(`${request.url} ${fields} ${request.headers.authorization ?? "no pass"}`);
    response.end(JSON.stringify({ proof: "0".repeat(64) }));
  });
  const leave = () => once(squatter.close(), "close", void squatter.closeAllConnections());
  onTestFinished(() => void squatter.close());
  await once(squatter.listen(Number(port), "127.0.0.1"), "listening");
  await page.getByLabel("Search the library").fill("confidential");
  await eventually(() => seen.length).toBeGreaterThan(1);
  expect([...new Set(seen)]).toEqual(["/sign-in/proof id,nonce no pass"]);

  await leave();
  await app.serve();
  await page.getByText("Nothing found").waitFor();
  const copied = await page.context().browser().newPage({ storageState: before });
  await copied.goto(page.url());
  await copied.getByText("This browser needs a new link").waitFor();
  await copied.goto((await app.owner.call("new_page_link", {})).url);
  await entry(copied, "Launch planning").waitFor();
  await copied.close();

  await app.stop();
  await once(squatter.listen(Number(port), "127.0.0.1"), "listening");
  await app.serve();
  expect(new URL((await app.owner.call("new_page_link", {})).url).port).not.toBe(port);
  expect(JSON.parse(readFileSync(join(app.home.root, "page.json"), "utf8")).resumeKeys).toEqual([]);
});

test("the browser's profile holds no speech, title, name, note or query afterwards", async () => {
  const { app, sessionId } = await sampleApp();
  const profile = join(app.scratch, "profile");
  const context = await chromium.launchPersistentContext(profile, launchOptions);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto((await app.owner.call("new_page_link", {})).url);
  await page.getByLabel("Search the library").fill("twelfth");
  await entry(page, "twelfth").click();
  await line(page, "I like that").locator("p").click();
  await eventually(() => audioSeconds(page)).toBeGreaterThan(28.6);
  await page.getByLabel("Add a note").fill("Marmalade for everyone");
  await page.keyboard.press("Enter");
  await button(page, "Name or merge Speaker 4").click();
  await page.getByLabel("Name", { exact: true }).fill("Quartermaster");
  await page.keyboard.press("Enter");
  await button(page, "Name or merge Quartermaster").waitFor();
  await page.reload();
  await page.getByText("Marmalade for everyone").waitFor();
  await context.close();

  const files = readdirSync(profile, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => ({ name: file.name, bytes: readFileSync(join(file.parentPath, file.name)) }));
  const holding = (words: string) =>
    files.filter(({ bytes }) => bytes.includes(words) || bytes.includes(words, 0, "utf16le")).map(({ name }) => name);
  // The browser did write its history, so the scan would have found the rest.
  expect(holding(sessionId)).toContain("History");
  for (const words of ["twelfth", "Launch planning", "largest accounts", "Marmalade", "Quartermaster", "WAVEfmt"])
    expect(holding(words), words).toEqual([]);
});

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { TestApp } from "./app.ts";
import { findProgram } from "./programs.ts";

export const WIDE = { width: 1280, height: 800 };
export const NARROW = { width: 400, height: 720 };

export const browserPath =
  process.env.PARROTSCRIBE_TEST_BROWSER ??
  ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);

/** Headless, and cut off from the user's sound server and keychain. */
export const launchOptions = {
  executablePath: browserPath,
  args: ["--disable-gpu", "--disable-quic", "--disable-audio-output"],
  env: { PATH: process.env.PATH ?? "", LANG: "C.UTF-8", DBUS_SESSION_BUS_ADDRESS: "disabled:" },
};

export const launchBrowser = (): Promise<Browser> => chromium.launch(launchOptions);

export interface TestPage extends Page {
  /** Uncaught errors, breaches of the content policy, and requests to any other origin. */
  faults: string[];
}

/** A new browser profile, signed in through a real one-time link. */
export async function openPage(browser: Browser, app: TestApp, options: BrowserContextOptions = {}): Promise<TestPage> {
  const { url } = await app.owner.call("new_page_link", {});
  const { origin } = new URL(url);
  const context = await browser.newContext({ viewport: WIDE, locale: "en-GB", baseURL: origin, ...options });
  context.setDefaultTimeout(60_000);
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  context.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
  const page = await context.newPage();
  await page.goto(url);
  await page.locator("main").waitFor({ state: "attached" });
  return Object.assign(page, { faults });
}

const axeSource = (): string => readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** What axe finds serious or critical on the page as it stands. */
export async function seriousViolations(page: Page): Promise<string[]> {
  if (await page.evaluate("!window.axe")) await page.evaluate(axeSource());
  const { violations } = await page.evaluate<import("axe-core").AxeResults>(
    `axe.run({ resultTypes: ["violations"], preload: false })`,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}

import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";
import type { TestApp } from "../support/app.ts";
import { browserPath, launchBrowser, openPage, type TestPage } from "../support/browser.ts";
import { lacking } from "../support/programs.ts";

/** One browser for a file. Each page has a new profile, and fails its test with any fault. */
export function sharedBrowser(): (app: TestApp, options?: BrowserContextOptions) => Promise<TestPage> {
  let browser: Promise<Browser> | undefined;
  beforeEach(({ skip }) => {
    if (!browserPath) lacking(skip, "not installed: chromium");
  });
  afterAll(async () => (await browser)?.close());
  return async (app, options) => {
    browser ??= launchBrowser();
    const page = await openPage(await browser, app, options);
    onTestFinished(async () => {
      await page.context().close();
      expect(page.faults).toEqual([]);
    });
    return page;
  };
}

export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 60_000 });

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp): Locator =>
  scope.getByRole("button", { name, exact: true });
export const link = (scope: Scope, name: string | RegExp): Locator => scope.getByRole("link", { name, exact: true });
export const entries = (page: Page): Locator => page.locator(".entry");
export const entry = (page: Page, title: string): Locator => entries(page).filter({ hasText: title });
export const line = (page: Page, text: string | RegExp): Locator => page.getByRole("article").filter({ hasText: text });

export async function choose(page: Page, menu: Locator, item: string | RegExp): Promise<void> {
  await menu.click();
  await page.getByRole("menuitem", { name: item }).click();
}

export async function openSettings(page: Page, section: string): Promise<void> {
  await link(page, "Settings").click();
  await link(page.getByRole("navigation", { name: "Settings" }), section).click();
}

export const audioSeconds = (page: Page): Promise<number> =>
  page.locator("audio").evaluate((audio: HTMLAudioElement) => audio.currentTime);

/** Drops files as a file manager would, through the browser's own drag machinery. */
export async function dragIn(page: Page, files: string[], steps = ["dragEnter", "dragOver", "drop"]): Promise<void> {
  const devTools = await page.context().newCDPSession(page);
  for (const type of steps as "drop"[]) {
    await devTools.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

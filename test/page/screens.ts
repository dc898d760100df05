import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { NARROW, seriousViolations, WIDE } from "../support/browser.ts";

/** Set it to a folder to get a picture of every screen, in both themes and at both widths. */
const pictures = process.env.PARROTSCRIBE_SCREENSHOTS;

const checked = [
  ["dark", NARROW],
  ["light", WIDE],
] as const;
const looks = pictures ? ([["light", NARROW], ["dark", WIDE], ...checked] as const) : checked;

/** Runs axe on the screen as it stands, in each theme and width, and checks that nothing is wider than the window. */
export async function checkScreen(page: Page, name: string): Promise<void> {
  for (const [colorScheme, viewport] of looks) {
    const label = `${name}.${colorScheme}.${viewport.width}`;
    // Colours are wrong in the middle of a fade.
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(viewport);
    expect.soft(await seriousViolations(page), label).toEqual([]);
    expect.soft(await page.evaluate(overflowing), label).toEqual([]);
    if (pictures) await page.screenshot({ path: join(pictures, `${label}.png`) });
  }
}

function overflowing(): string[] {
  const scrollsSideways = (element: Element) =>
    element.scrollWidth > element.clientWidth + 1 &&
    (element === document.documentElement || getComputedStyle(element).overflowX === "auto");
  return [...document.querySelectorAll(":not(textarea)")]
    .filter(scrollsSideways)
    .map((element) => element.outerHTML.slice(0, 100));
}

import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";

const MAX_PRESSES = 80;

/** Works the page with keys alone. Nothing here clicks, or moves the focus from a script. */
export function keyboardOf(page: Page) {
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }

  async function reach(target: Locator) {
    await target.and(page.locator(":not(:disabled)")).waitFor();
    const way = (element: Element) => {
      const focused = document.activeElement as Element;
      if (element === focused) return "";
      return element.compareDocumentPosition(focused) === Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab";
    };
    for (let presses = 0, next = await target.evaluate(way); next; next = await target.evaluate(way)) {
      expect(presses++, `The keyboard does not reach ${target}`).toBeLessThan(MAX_PRESSES);
      await press(next);
    }
  }

  async function use(target: Locator, key = "Enter") {
    await reach(target);
    await press(key);
  }

  async function typeInto(field: Locator, text: string) {
    await use(field, "ControlOrMeta+a");
    await page.keyboard.type(text);
  }

  async function pick(menu: Locator, item: string) {
    await use(menu);
    const focused = page.locator("[role=menuitem]:focus");
    await focused.waitFor();
    await page.keyboard.type(item);
    await focused.filter({ hasText: item }).waitFor();
    await press("Enter");
  }

  return { press, reach, use, typeInto, pick };
}

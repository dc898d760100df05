/** Runs in the browser, so that no round trip to the driver is part of any time. It may use nothing from outside. */
export function inPage() {
  const SCROLL_FRAMES = 300;
  // 3,000 pixels a second: a hard flick on a touchpad.
  const SCROLL_PX_PER_FRAME = 50;

  const nextFrame = () => new Promise<number>(requestAnimationFrame);
  const find = <Found extends HTMLElement>(selector: string) => document.querySelector(selector) as Found;

  /** When the element is first in view, counted from the start of the navigation. */
  async function shownAtMs(selector: string): Promise<number> {
    for (; ; await nextFrame()) {
      const element = find(selector);
      const top = element?.getBoundingClientRect().top;
      if (element?.checkVisibility({ visibilityProperty: true }) && top >= 0 && top < innerHeight)
        return performance.now();
    }
  }

  async function timeClick(clicked: string, shown: string): Promise<number> {
    const startMs = performance.now();
    find(clicked).click();
    return (await shownAtMs(shown)) - startMs;
  }

  async function timeSeek(share: number): Promise<number> {
    const slider = find<HTMLInputElement>(".scrubber input");
    const audio = find<HTMLAudioElement>("audio");
    const toMs = Math.round(Number(slider.max) * share);
    const startMs = performance.now();
    // React notices only a value that was set past its own setter.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(slider, toMs);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await null;
    find(".play").click();
    while (audio.currentTime * 1000 < toMs + 1) await nextFrame();
    const tookMs = performance.now() - startMs;
    audio.pause();
    return tookMs;
  }

  async function scroll(list: string): Promise<{ gapsMs: number[]; unreadyShare: number }> {
    const scroller = find(`${list} [data-virtuoso-scroller]`);
    const { x, bottom } = scroller.getBoundingClientRect();
    const gapsMs: number[] = [];
    let unready = 0;
    for (let lastMs = await nextFrame(); gapsMs.length < SCROLL_FRAMES; ) {
      scroller.scrollTop += SCROLL_PX_PER_FRAME;
      const row = document.elementFromPoint(x + 100, bottom - 2)?.closest("[data-index]");
      if (!row?.querySelector("[data-row]")) unready++;
      const nowMs = await nextFrame();
      gapsMs.push(nowMs - lastMs);
      lastMs = nowMs;
    }
    return { gapsMs, unreadyShare: unready / SCROLL_FRAMES };
  }

  return { shownAtMs, timeClick, timeSeek, scroll };
}

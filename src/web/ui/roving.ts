import { type FocusEvent, type KeyboardEvent, type RefObject, useRef, useState } from "react";
import type { ListRange, VirtuosoHandle } from "react-virtuoso";

const PAGE_ROWS = 10;

export interface Roving {
  list: RefObject<VirtuosoHandle | null>;
  /** The one row that Tab stops at. */
  stop: number;
  setStop(index: number): void;
  rangeChanged(range: ListRange): void;
  /** Spread on an element around the list. Each row's focusable element carries `data-row`. */
  keys: { onKeyDown(event: KeyboardEvent<HTMLElement>): void; onFocus(event: FocusEvent<HTMLElement>): void };
}

/** Arrow keys for a virtual list, where the row to go to may not exist yet. */
export function useRoving(count: number, first = 0): Roving {
  const list = useRef<VirtuosoHandle>(null);
  const [stop, setStop] = useState(first);
  const wanted = useRef<number>(undefined);

  function focusWhenDrawn(container: HTMLElement, index: number, deadlineMs: number): void {
    if (wanted.current !== index) return;
    const row = container.querySelector<HTMLElement>(`[data-row="${index}"]`);
    if (row || performance.now() > deadlineMs) wanted.current = undefined;
    else requestAnimationFrame(() => focusWhenDrawn(container, index, deadlineMs));
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const { row } = (event.target as HTMLElement).dataset;
    // The focus rests on the container while the row that had it is no longer drawn.
    if (row === undefined && event.target !== event.currentTarget) return;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS, End: count, Home: -count };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, (wanted.current ?? Number(row ?? stop)) + step));
    wanted.current = index;
    if (!event.currentTarget.querySelector(`[data-row="${index}"]`)) {
      event.currentTarget.focus();
      list.current?.scrollToIndex({ index, align: step > 0 ? "end" : "start" });
    }
    focusWhenDrawn(event.currentTarget, index, performance.now() + 5000);
  }

  function onFocus(event: FocusEvent<HTMLElement>): void {
    const row = (event.target as HTMLElement).closest<HTMLElement>("[data-row]");
    if (row) setStop(Number(row.dataset.row));
  }

  function rangeChanged({ startIndex, endIndex }: ListRange): void {
    const middle = Math.floor((startIndex + endIndex) / 2);
    setStop((index) => (index >= startIndex && index <= endIndex ? index : startIndex === 0 ? 0 : middle));
  }

  return { list, stop, setStop, rangeChanged, keys: { onKeyDown, onFocus } };
}

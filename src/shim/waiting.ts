/** Waits for `work`, but no longer than this. */
export function atMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return Promise.race([work, timeUp]).finally(() => clearTimeout(timer));
}

export function milestone(): { reached: Promise<void>; reach(): void } {
  let reach = (): void => {};
  const reached = new Promise<void>((resolve) => {
    reach = resolve;
  });
  return { reached, reach };
}

export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

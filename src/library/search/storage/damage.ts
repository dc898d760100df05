import { isDamage } from "../../../platform/failures.ts";

/** The index must be made again. Damage to the library itself is another matter, and is never reported as this. */
export class IndexDamage extends Error {}

/** Runs `use` on the index. It gives `undefined` when something that should be there is not. */
export function readingIndex<Result>(use: () => Result | undefined): Result {
  try {
    const result = use();
    if (result !== undefined) return result;
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  throw new IndexDamage();
}

import type { Context } from "./context.ts";

/**
 * Builds the result with as many whole rows as the client's budget holds, and at least one so that paging advances.
 * `cut` is true when rows were left out.
 */
export function withinBudget<Row, Result>(
  { client }: Pick<Context, "client">,
  rows: Row[],
  build: (rows: Row[], cut: boolean) => Result,
): Result {
  const budgetBytes = client?.resultBudgetBytes ?? 0;
  if (budgetBytes === 0) return build(rows, false);
  const withFirst = (count: number): Result => build(rows.slice(0, count), count < rows.length);
  const fits = (result: Result): boolean => Buffer.byteLength(JSON.stringify(result)) <= budgetBytes;

  // No row is shorter than 10 bytes, which bounds the work on a very long transcript.
  let most = Math.min(rows.length, Math.floor(budgetBytes / 10));
  const largest = withFirst(most);
  if (fits(largest)) return largest;
  let least = 1;
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    if (fits(withFirst(middle))) least = middle;
    else most = middle - 1;
  }
  return withFirst(least);
}

import { percentile } from "../speech/delays.ts";

export async function timed<Result>(work: () => Result | Promise<Result>): Promise<{ ms: number; result: Result }> {
  const startMs = performance.now();
  const result = await work();
  const error = (result as { error?: unknown } | undefined)?.error;
  if (error) throw new Error(`A timed call failed: ${JSON.stringify(error)}`);
  return { ms: performance.now() - startMs, result };
}

export const median = (values: number[]): number => percentile(values, 0.5);

/** `--sessions N` tries a smaller library than the one that the targets are for. */
export function sessionCountOption(): number {
  const index = process.argv.indexOf("--sessions");
  return index < 0 ? 10_000 : Number(process.argv[index + 1]);
}

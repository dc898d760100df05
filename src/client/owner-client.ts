import { ProductError } from "../contract/errors.ts";
import type { AppEvent } from "../contract/events.ts";
import type { InputOf, OperationName, OutputOf } from "../contract/operations.ts";
import type { CallLine } from "../contract/owner-api.ts";
import type { OnProgress } from "../contract/progress.ts";

export type Body = AsyncIterable<Uint8Array>;

/** Sends a POST with `json`, or else a GET. It rejects with `not_running` when the app cannot be reached. */
export type Transport = (path: string, request: { json?: string; signal?: AbortSignal }) => Promise<Body>;

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

async function* jsonLines<Line>(body: Body): AsyncGenerator<Line> {
  const decoder = new TextDecoder();
  let unfinished = "";
  for await (const chunk of body) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) yield JSON.parse(line);
  }
}

/** Reads the answer to a call. */
export async function resultOf<Result>(body: Body, { signal, onProgress }: CallOptions = {}): Promise<Result> {
  let last: CallLine | undefined;
  try {
    for await (last of jsonLines<CallLine>(body)) if ("progress" in last) onProgress?.(last.progress);
  } catch (error) {
    if (signal?.aborted) throw error;
  }
  if (last && "result" in last) return last.result as Result;
  if (last && "error" in last) throw ProductError.from(last.error);
  throw new ProductError(
    "outcome_unknown",
    "parrotscribe stopped before it answered. Start it, and check whether the work was done.",
  );
}

/** The owner API, for the CLI and the page alike. */
export class OwnerClient {
  constructor(private readonly transport: Transport) {}

  async call<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options: CallOptions = {},
  ): Promise<OutputOf<Name>> {
    const body = await this.transport(`/api/call/${name}`, { json: JSON.stringify(input), signal: options.signal });
    return resultOf(body, options);
  }

  /** Starts with a `status` change once it is connected. It ends, or throws, when the app goes away. */
  async *events(signal?: AbortSignal): AsyncGenerator<AppEvent> {
    yield* jsonLines<AppEvent>(await this.transport("/api/events", { signal }));
  }
}

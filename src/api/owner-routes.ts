import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import type { CallLine } from "../contract/owner-api.ts";
import type { Gate } from "../operations/gate.ts";
import type { Events } from "../platform/events.ts";
import { explain } from "../platform/failures.ts";

// A reader this far behind has stalled. It is dropped, and reads everything afresh when it reconnects.
const MAX_UNREAD_LINES = 10_000;
const PROGRESS_INTERVAL_MS = 100;

/** A response of JSON lines that ends when `produce` does. Its signal aborts when the reader leaves. */
function jsonLines(produce: (send: (line: unknown) => void, signal: AbortSignal) => Promise<void>): Response {
  const left = new AbortController();
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (line: unknown): void => {
        if (left.signal.aborted) return;
        controller.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
        if ((controller.desiredSize ?? 0) > -MAX_UNREAD_LINES) return;
        left.abort();
        controller.close();
      };
      void produce(send, left.signal).then(() => left.signal.aborted || controller.close());
    },
    cancel: () => left.abort(),
  });
  return new Response(body, { headers: { "content-type": "application/jsonl", "cache-control": "no-store" } });
}

/** Runs one of the owner's operations, and answers with its progress and its result. */
export function ownerCall(gate: Gate, name: string, input: unknown): Response {
  return jsonLines(async (send: (line: CallLine) => void, signal) => {
    let last = { atMs: 0, label: "" };
    try {
      const result = await gate.call("owner", name, await input, {
        signal,
        onProgress(progress) {
          if (progress.label === last.label && performance.now() - last.atMs < PROGRESS_INTERVAL_MS) return;
          last = { atMs: performance.now(), label: progress.label };
          send({ progress });
        },
      });
      send({ result });
    } catch (error) {
      send({ error: explain(error).toJSON() });
    }
  });
}

const refusal = (message: string, status: number): Response =>
  new Response(`${JSON.stringify({ error: new ProductError("invalid_arguments", message) })}\n`, { status });

/** The owner API. Whoever mounts it must have established that the caller is the owner. */
export function ownerRoutes(gate: Gate, events: Events): Hono {
  const onError = (): Response =>
    refusal(`A request holds at most ${limits.protocolLineBytes} bytes. Send less at once.`, 413);
  return new Hono()
    .post("/api/call/:name", bodyLimit({ maxSize: limits.protocolLineBytes, onError }), (context) =>
      context.req.json().then(
        (input) => ownerCall(gate, context.req.param("name"), input),
        () => refusal("The request is not valid JSON. Send the operation's arguments as one JSON object.", 400),
      ),
    )
    .get("/api/events", () =>
      jsonLines(async (send, signal) => {
        const unsubscribe = events.subscribe(send);
        // Tells the reader that from here on it misses nothing.
        send({ type: "changed", topic: "status" });
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        unsubscribe();
      }),
    );
}

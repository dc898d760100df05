import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import type { CallLine } from "../../contract/owner-api.ts";
import type { Progress } from "../../contract/progress.ts";
import type { Gate } from "../../operations/gate.ts";
import { explain } from "../../platform/failures.ts";

const line = (content: CallLine): Response => new Response(`${JSON.stringify(content)}\n`);

/**
 * A file streams into the importer and never rests on disk. A browser reads no answer until it has sent
 * the whole file, so it asks for the progress apart, under an id of its choice.
 */
export function uploadRoutes(gate: Gate): Hono<{ Bindings: HttpBindings }> {
  const progressOf = new Map<string, () => Progress>();
  return new Hono<{ Bindings: HttpBindings }>()
    .get("/:id", (context) => line({ result: progressOf.get(context.req.param("id"))?.() ?? null }))
    .post("/:id", async ({ req: request, env: { incoming } }) => {
      const about = new URLSearchParams(request.header("about-file"));
      const source = incoming[Symbol.asyncIterator]();
      const sent: Progress = {
        label: "Reading",
        done: 0,
        total: Number(request.header("content-length")),
        unit: "bytes",
      };
      let reported: Progress | undefined;
      progressOf.set(request.param("id"), () =>
        reported?.total ? reported : { ...sent, label: (reported ?? sent).label },
      );

      async function* rest(): AsyncGenerator<Uint8Array> {
        for (let chunk = await source.next(); !chunk.done; chunk = await source.next()) {
          sent.done += chunk.value.length;
          yield chunk.value;
        }
      }
      const input = { fileName: about.get("name") ?? "", modifiedAtMs: Number(about.get("modifiedAtMs")) || undefined };
      const onProgress = (progress: Progress): void => {
        reported = progress;
      };
      const answer = await gate
        .call("owner", "import_upload", { ...input, body: rest() }, { signal: request.raw.signal, onProgress })
        .then(
          (result) => ({ result }),
          (error) => ({ error: explain(error).toJSON() }),
        );
      try {
        // An early refusal would reach the browser only as a broken connection.
        for await (const _unread of rest());
      } catch {
        // The browser has left.
      }
      progressOf.delete(request.param("id"));
      return line(answer);
    });
}

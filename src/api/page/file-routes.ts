import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import contentDisposition from "content-disposition";
import { Hono } from "hono";
import parseRange from "range-parser";
import type { InputOf } from "../../contract/operations.ts";
import type { Gate } from "../../operations/gate.ts";

// 16 seconds. A short answer starts soon after a seek, and never keeps one of the browser's six connections.
const MAX_RANGE_BYTES = 512 * 1024;

const streamOf = (chunks: AsyncIterable<Uint8Array>): ReadableStream =>
  Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream;

export function fileRoutes(gate: Gate): Hono {
  return new Hono()
    .get("/audio/:sessionId", async (context) => {
      const { sizeBytes, read } = await gate.call("owner", "open_audio", context.req.param());
      const headers = { "content-type": "audio/wav", "accept-ranges": "bytes" };
      const ranges = parseRange(sizeBytes, context.req.header("range") ?? "");
      if (ranges === -1) return context.body(null, 416, { "content-range": `bytes */${sizeBytes}` });
      if (ranges === -2)
        return context.body(streamOf(read(0, sizeBytes)), 200, { ...headers, "content-length": `${sizeBytes}` });

      const [{ start, end }] = ranges;
      const last = Math.min(end, start + MAX_RANGE_BYTES - 1);
      const bytes = new Uint8Array(await buffer(read(start, last + 1)));
      return context.body(bytes, 206, { ...headers, "content-range": `bytes ${start}-${last}/${sizeBytes}` });
    })
    .get("/export/:format/:sessionId?", async (context) => {
      const input = context.req.param() as InputOf<"download_export">;
      const { fileName, contentType, body } = await gate.call("owner", "download_export", input);
      return context.body(streamOf(body), 200, {
        "content-type": contentType,
        "content-disposition": contentDisposition(fileName),
      });
    });
}

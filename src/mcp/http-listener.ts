import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { hostHeaderValidationResponse, originValidationResponse, readRequestBody } from "@modelcontextprotocol/server";
import { limits } from "../contract/limits.ts";
import { MAX_OPEN_REQUESTS, rpcCodes, rpcError, tooManyOpen } from "../contract/mcp/wire.ts";
import { logBug } from "../platform/log.ts";
import { HttpEndpoint } from "./http-endpoint.ts";
import type { Peers } from "./peers.ts";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost"];
const MAX_CONNECTIONS = 1024;
const REQUEST_MS = 10_000;
const STALL_MS = 30_000;

interface HttpClient {
  endpoint: HttpEndpoint;
  open: Set<ServerResponse>;
}

function refusal(
  status: number,
  message: string,
  headers?: HeadersInit,
  code: number = rpcCodes.invalidRequest,
): Response {
  return Response.json(rpcError(null, code, message), { status, headers });
}

async function serve(request: Request, response: ServerResponse, { endpoint, open }: HttpClient): Promise<Response> {
  if (open.size >= MAX_OPEN_REQUESTS) return refusal(429, tooManyOpen.message, { "retry-after": "1" });
  open.add(response);
  response.once("close", () => open.delete(response));
  response.setTimeout(STALL_MS, () => response.writableNeedDrain && response.destroy());
  if (request.method !== "POST") return endpoint.fetch(request, undefined);

  const body = await readRequestBody(request, limits.protocolLineBytes);
  if (body.tooLarge)
    return refusal(413, `A message holds at most ${limits.protocolLineBytes} bytes. Send less at once.`);
  let message: unknown;
  try {
    message = JSON.parse(body.text);
  } catch {
    return refusal(400, "The body is not JSON. Send one JSON-RPC message.", {}, rpcCodes.parse);
  }
  return endpoint.fetch(request, message);
}

/** Serves Streamable HTTP to manual clients on this computer. Returns the stop. */
export async function listenOnHttp(port: number, peers: Peers): Promise<() => Promise<void>> {
  const connected = new Map<string, HttpClient>();

  function clientOf(clientId: string): HttpClient {
    const known = connected.get(clientId);
    if (known) return known;
    const peer = peers.get(clientId);
    const client: HttpClient = { endpoint: new HttpEndpoint(peer), open: new Set() };
    connected.set(clientId, client);
    peer.revoked.addEventListener("abort", () => {
      connected.delete(clientId);
      for (const response of client.open) response.destroy();
      client.endpoint.close().catch(logBug);
    });
    return client;
  }

  function route(request: Request, response: ServerResponse): Response | Promise<Response> {
    // A web page can send requests to this port, also under a name of its own that resolves here.
    const foreign =
      hostHeaderValidationResponse(request, LOOPBACK_NAMES) ?? originValidationResponse(request, LOOPBACK_NAMES);
    if (foreign) return foreign;
    if (new URL(request.url).pathname !== "/mcp") return refusal(404, "MCP is served at /mcp.");
    const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    const client = peers.clients.authenticate(token ?? "");
    if (client && !client.host) return serve(request, response, clientOf(client.id));
    const remedy = "Send `Authorization: Bearer TOKEN`, with a token from `parrotscribe client add`.";
    return refusal(401, remedy, { "www-authenticate": 'Bearer realm="parrotscribe"' });
  }

  const server = createServer(
    { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS, connectionsCheckingInterval: REQUEST_MS / 2 },
    getRequestListener((request, { outgoing }) => route(request, outgoing as ServerResponse), {
      overrideGlobalObjects: false,
    }),
  );
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, "127.0.0.1"), "listening");
  server.on("error", logBug);

  return async () => {
    server.close();
    // The answers of calls that have just finished are still on their way here.
    await nextTurn();
    await Promise.all([...connected.values()].map(({ endpoint }) => endpoint.close()));
    server.closeAllConnections();
  };
}

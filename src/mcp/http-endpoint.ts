import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
  type McpHttpHandler,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from "@modelcontextprotocol/server";
import { rpcCodes, rpcError } from "../contract/mcp/wire.ts";
import type { Peer } from "./peer.ts";
import { SESSIONS_URI } from "./resource-names.ts";
import { notifyOfChanges } from "./resources.ts";
import { createServer } from "./server.ts";

// Few clients end their sessions, so the one unused for longest makes room.
const MAX_SESSIONS = 128;

/** One client's `/mcp`. The legacy era gets sessions, without which it could neither cancel nor subscribe. */
export class HttpEndpoint {
  readonly #sessionless: McpHttpHandler;
  readonly #sessions = new Map<string, SessionTransport>();
  readonly #sessionPrefix = randomUUID().slice(0, 8);
  readonly #unsubscribe: () => void;

  constructor(private readonly peer: Peer) {
    this.#sessionless = createMcpHandler(() => createServer(peer));
    const { notify } = this.#sessionless;
    this.#unsubscribe = peer.feed.subscribe((uris) => {
      for (const uri of uris) notify.resourceUpdated(uri);
      if (uris.has(SESSIONS_URI)) notify.resourcesChanged();
    });
  }

  async fetch(request: Request, parsedBody: unknown): Promise<Response> {
    if (!(await isLegacyRequest(request, parsedBody))) return this.#sessionless.fetch(request, { parsedBody });
    if (isInitializeRequest(parsedBody)) return (await this.#newSession()).handleRequest(request, { parsedBody });

    const id = request.headers.get("mcp-session-id") ?? "";
    const session = this.#sessions.get(id);
    if (session) {
      this.#sessions.delete(id);
      this.#sessions.set(id, session);
      return session.handleRequest(request, { parsedBody });
    }
    // Most clients never initialize twice, so calls in a session from before a restart are served without one.
    const hasEnded = id.startsWith(this.#sessionPrefix) || (id !== "" && request.method !== "POST");
    if (!hasEnded) return this.#sessionless.fetch(request, { parsedBody });
    const ended = rpcError(null, rpcCodes.invalidRequest, "That session has ended. Initialize again.");
    return Response.json(ended, { status: 404 });
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    await Promise.all([this.#sessionless, ...this.#sessions.values()].map((part) => part.close()));
  }

  async #newSession(): Promise<SessionTransport> {
    const id = `${this.#sessionPrefix}-${randomUUID()}`;
    const session = new SessionTransport({ sessionIdGenerator: () => id });
    session.onclose = () => this.#sessions.delete(id);
    if (this.#sessions.set(id, session).size > MAX_SESSIONS) await this.#sessions.values().next().value?.close();
    const server = createServer(this.peer);
    notifyOfChanges(server, this.peer, "legacy");
    await server.connect(session);
    return session;
  }
}

import type { ServerContext } from "@modelcontextprotocol/server";
import type { Gate } from "../operations/gate.ts";
import type { ChangeFeed } from "./change-feed.ts";

/** An authenticated client, as all its connections share it. */
export interface Peer {
  caller: { clientId: string };
  gate: Gate;
  feed: ChangeFeed;
  revoked: AbortSignal;
}

/** Aborts when the caller cancels the request or drops the connection that carries it. */
export function signalOf({ mcpReq, http }: ServerContext): AbortSignal {
  return http?.req ? AbortSignal.any([mcpReq.signal, http.req.signal]) : mcpReq.signal;
}

import {
  type ListResourcesResult,
  ProtocolError,
  ResourceNotFoundError,
  type Server,
} from "@modelcontextprotocol/server";
import type { ProductError } from "../contract/errors.ts";
import { rpcCodes } from "../contract/mcp/wire.ts";
import type { OutputOf } from "../contract/operations.ts";
import { type Peer, signalOf } from "./peer.ts";
import {
  callOf,
  fixedResources,
  RESOURCE_TYPE,
  resourceTemplates,
  SESSIONS_URI,
  sessionUri,
} from "./resource-names.ts";

// Hosts fetch every page of the list whenever it changes. Older sessions are reached through the template.
const LISTED_SESSIONS = 50;
const MAX_SUBSCRIPTIONS = 1000;

function noteSessions({ feed }: Peer, result: unknown): void {
  const { sessionId, sessions = [] } = result as { sessionId?: string } & Partial<OutputOf<"list_sessions">>;
  if (sessionId) feed.noteShown(sessionId);
  for (const session of sessions) feed.noteShown(session.sessionId, session.title);
}

async function listResources(peer: Peer): Promise<ListResourcesResult> {
  // Hosts take a failed listing for a broken server. Reading either fixed resource gives the reason.
  const list = await peer.gate.call(peer.caller, "list_sessions", { limit: LISTED_SESSIONS }).catch(() => undefined);
  if (list) noteSessions(peer, list);
  const sessions = (list?.sessions ?? []).map(({ sessionId, title, startedAt }) => ({
    uri: sessionUri(sessionId),
    name: title,
    description: `Transcript of the meeting of ${startedAt.slice(0, 16).replace("T", " ")}`,
    mimeType: RESOURCE_TYPE,
  }));
  return { resources: [...fixedResources, ...sessions] };
}

/** Each resource is a tool call by another name, so levels, limits, scopes and the activity log hold for it. */
export function serveResources(server: Server, peer: Peer): void {
  server.setRequestHandler("resources/list", () => listResources(peer));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
    const call = callOf(uri);
    if (!call) throw new ResourceNotFoundError(uri, "There is no such resource. List the resources to see them.");
    const result = await peer.gate
      .call(peer.caller, call.tool, call.input, { signal: signalOf(context) })
      .catch((error: ProductError) => {
        if (error.code === "not_found") throw new ResourceNotFoundError(uri, error.message);
        throw new ProtocolError(rpcCodes.internal, error.message, { error: error.toJSON() });
      });
    noteSessions(peer, result);
    return { contents: [{ uri, mimeType: RESOURCE_TYPE, text: JSON.stringify(result) }] };
  });
}

/** For a server that lives as long as its connection. In the modern era the SDK keeps the subscriptions. */
export function notifyOfChanges(server: Server, { feed }: Peer, era: "legacy" | "modern"): void {
  const subscribed = new Set<string>();
  // Any name is accepted, so that the answer cannot tell a hidden session from an absent one.
  server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
    if (subscribed.size >= MAX_SUBSCRIPTIONS) {
      throw new ProtocolError(
        rpcCodes.invalidParams,
        `The limit is ${MAX_SUBSCRIPTIONS} subscriptions. End some first.`,
      );
    }
    if (callOf(uri)) subscribed.add(uri);
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    subscribed.delete(uri);
    return {};
  });
  server.onclose = feed.subscribe((uris) => {
    const sent = [...uris]
      .filter((uri) => era === "modern" || subscribed.has(uri))
      .map((uri) => server.sendResourceUpdated({ uri }));
    if (uris.has(SESSIONS_URI)) sent.push(server.sendResourceListChanged());
    void Promise.allSettled(sent);
  });
}

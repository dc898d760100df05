import type { CompleteRequest, CompleteResult } from "@modelcontextprotocol/server";
import type { Peer } from "./peer.ts";

const RECENT_SESSIONS = 100;

/** Suggests recent sessions: their ids for the transcript resource, and their titles for the recap prompt. */
export async function complete(peer: Peer, { argument }: CompleteRequest["params"]): Promise<CompleteResult> {
  if (argument.name !== "sessionId" && argument.name !== "session") return { completion: { values: [] } };
  const list = await peer.gate.call(peer.caller, "list_sessions", { limit: RECENT_SESSIONS }).catch(() => undefined);
  const typed = argument.value.toLowerCase();
  const values = (list?.sessions ?? [])
    .filter(({ sessionId, title }) => sessionId.startsWith(typed) || title.toLowerCase().includes(typed))
    .map(({ sessionId, title }) => (argument.name === "sessionId" ? sessionId : title));
  return { completion: { values: [...new Set(values)] } };
}

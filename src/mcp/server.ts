import { ProtocolError, Server } from "@modelcontextprotocol/server";
import { getPrompt, prompts, unknownPrompt } from "../contract/mcp/prompts.ts";
import { rpcCodes, toolFailure } from "../contract/mcp/wire.ts";
import { explain } from "../platform/failures.ts";
import { catalogue } from "./catalogue.ts";
import { complete } from "./completions.ts";
import { type Peer, signalOf } from "./peer.ts";
import { serveResources } from "./resources.ts";

/** The SDK's plain server: its higher layer would judge arguments itself, before the gate and in its own words. */
export function createServer(peer: Peer): Server {
  const { serverInfo, capabilities, instructions, tools } = catalogue;
  const server = new Server(serverInfo, { capabilities, instructions });

  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    try {
      const result = await peer.gate.call(peer.caller, params.name, params.arguments, { signal: signalOf(context) });
      const structuredContent = result as Record<string, unknown>;
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent };
    } catch (error) {
      return toolFailure(explain(error).toJSON());
    }
  });

  server.setRequestHandler("prompts/list", () => ({ prompts }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const prompt = getPrompt(params.name, params.arguments);
    if (!prompt) throw new ProtocolError(rpcCodes.invalidParams, unknownPrompt);
    return prompt;
  });

  server.setRequestHandler("completion/complete", ({ params }) => complete(peer, params));
  serveResources(server, peer);
  return server;
}

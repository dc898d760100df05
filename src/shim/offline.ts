import type { ErrorBody } from "../contract/errors.ts";
import type { Catalogue } from "../contract/mcp/catalogue.ts";
import { getPrompt, prompts, unknownPrompt } from "../contract/mcp/prompts.ts";
import { failureOf, type Message, metaKeys, type Request, rpcCodes, rpcError } from "../contract/mcp/wire.ts";

/** The build fills this in. It is part of the program, because an upgrade replaces files under a running shim. */
declare const CATALOGUE_JSON: string;

let parsed: Catalogue | undefined;
function catalogue(): Catalogue {
  parsed ??= JSON.parse(CATALOGUE_JSON) as Catalogue;
  return parsed;
}

/** A tool that this shim does not know may be a newer app's mutation. */
export function isMutation({ method, params }: Request): boolean {
  if (method !== "tools/call") return false;
  return !catalogue().tools.find((tool) => tool.name === params?.name)?.annotations?.readOnlyHint;
}

function listing(method: string): object | undefined {
  const { tools, resources, resourceTemplates } = catalogue();
  if (method === "tools/list") return { tools };
  if (method === "prompts/list") return { prompts };
  if (method === "resources/list") return { resources };
  if (method === "resources/templates/list") return { resourceTemplates };
  return undefined;
}

function sharedResult({ method, params }: Request): object | undefined {
  if (method === "prompts/get") return getPrompt(params?.name, params?.arguments as Record<string, string>);
  return method === "completion/complete" ? { completion: { values: [] } } : listing(method);
}

function legacyResult(request: Request): object | undefined {
  const { method, params } = request;
  const { serverInfo, capabilities, instructions, legacyVersions } = catalogue();
  if (method === "initialize") {
    const protocolVersion = legacyVersions.find((version) => version === params?.protocolVersion) ?? legacyVersions[0];
    return { protocolVersion, capabilities, serverInfo, instructions };
  }
  return ["ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"].includes(method)
    ? {}
    : sharedResult(request);
}

function modernResult(request: Request): object | undefined {
  const { method } = request;
  const { capabilities, instructions, modernVersions: supportedVersions } = catalogue();
  const result = method === "server/discover" ? { supportedVersions, capabilities, instructions } : listing(method);
  return result ? { ...result, ttlMs: 0, cacheScope: "private" } : sharedResult(request);
}

function acknowledgement({ id, params }: Request): Message {
  const { resourcesListChanged, resourceSubscriptions } = (params?.notifications ?? {}) as Record<string, unknown>;
  return {
    jsonrpc: "2.0",
    method: "notifications/subscriptions/acknowledged",
    params: {
      notifications: { resourcesListChanged, resourceSubscriptions },
      _meta: { [metaKeys.subscriptionId]: id },
    },
  };
}

/** Answers as the app would, where that needs nothing of the library. The rest fails with `problem`. */
export function answerOffline(request: Request, problem: ErrorBody): Message {
  const { id, method, params } = request;
  const { serverInfo, modernVersions: supported } = catalogue();
  const requested = params?._meta?.[metaKeys.version] as string | undefined;
  if (requested !== undefined && !supported.includes(requested)) {
    const message = `Unsupported protocol version: ${requested}`;
    return rpcError(id, rpcCodes.unsupportedVersion, message, { supported, requested });
  }
  if (method === "tools/call" || method === "resources/read") return failureOf(request, problem);
  if (requested && method === "subscriptions/listen") return acknowledgement(request);

  const result = requested ? modernResult(request) : legacyResult(request);
  if (!result && method === "prompts/get") return rpcError(id, rpcCodes.invalidParams, unknownPrompt);
  if (!result) return rpcError(id, rpcCodes.methodNotFound, "Method not found");
  const envelope = requested ? { resultType: "complete", _meta: { [metaKeys.serverInfo]: serverInfo } } : {};
  return { jsonrpc: "2.0", id, result: { ...result, ...envelope } };
}

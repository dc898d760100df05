import type { ErrorBody } from "../errors.ts";
import { limits } from "../limits.ts";

// JSON-RPC as both the app and the shim speak it. The shim cannot afford to load the SDK.

/** Of a line over the limit, only the two ends are kept. */
export type Line = string | { head: string; tail: string };

export type Id = string | number;

export interface Message {
  jsonrpc: "2.0";
  id?: Id | null;
  method?: string;
  params?: Record<string, unknown> & { _meta?: Record<string, unknown> };
  result?: Record<string, unknown>;
  error?: { code: number; message: string; data?: unknown };
}

export type Request = Message & { id: Id; method: string };

export const rpcCodes = {
  parse: -32_700,
  invalidRequest: -32_600,
  methodNotFound: -32_601,
  invalidParams: -32_602,
  internal: -32_603,
  unsupportedVersion: -32_022,
} as const;

export const metaKeys = {
  version: "io.modelcontextprotocol/protocolVersion",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

/** Requests that one connection may have waiting at once. */
export const MAX_OPEN_REQUESTS = 256;

export const isRequest = (message: Message): message is Request =>
  message.method !== undefined && message.id !== undefined;

const isId = (id: unknown): id is Id => typeof id === "string" || Number.isSafeInteger(id);

export function rpcError(id: Id | null, code: number, message: string, data?: unknown): Message {
  return { jsonrpc: "2.0", id, error: { code, message, data } };
}

export function toolFailure(error: ErrorBody): { isError: true; content: { type: "text"; text: string }[] } {
  return { isError: true, content: [{ type: "text", text: JSON.stringify({ error }) }] };
}

/** A tool's failure is a result, which the model reads. Any other request fails in the protocol. */
export function failureOf(request: Request, error: ErrorBody): Message {
  if (request.method !== "tools/call") return rpcError(request.id, rpcCodes.internal, error.message, { error });
  const isModern = request.params?._meta?.[metaKeys.version] !== undefined;
  return {
    jsonrpc: "2.0",
    id: request.id,
    result: { ...toolFailure(error), ...(isModern && { resultType: "complete" }) },
  };
}

export const tooManyOpen: ErrorBody = {
  code: "rate_limited",
  message: `${MAX_OPEN_REQUESTS} requests are open already. Wait for their answers, then try again.`,
  retryAfterSeconds: 1,
};

// Clients write the id first or last. Without it, the caller would wait for an answer until it timed out.
const idAtStart = /^\s*\{\s*(?:"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,\s*)*"id"\s*:\s*(?:(\d+)|"([\w.:-]*)")\s*,/;
const idAtEnd = /,\s*"id"\s*:\s*(?:(\d+)|"([\w.:-]*)")\s*(?:,\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*)*\}\s*$/;

/** The message on a line, or the answer that says what is wrong with it. A blank line gives neither. */
export function parseLine(line: Line): { message?: Message; refusal?: Message } {
  if (typeof line !== "string") {
    const [, number, text] = idAtStart.exec(line.head) ?? idAtEnd.exec(line.tail) ?? [];
    const problem = `A message holds at most ${limits.protocolLineBytes} bytes. Send less at once.`;
    return { refusal: rpcError(number ? Number(number) : (text ?? null), rpcCodes.invalidRequest, problem) };
  }
  const text = line.trim();
  if (text === "") return {};
  let message: Message;
  try {
    message = JSON.parse(text);
  } catch {
    return { refusal: rpcError(null, rpcCodes.parse, "That line is not JSON. Send one JSON-RPC message to a line.") };
  }
  const isCall = typeof message?.method === "string" && (message.id === undefined || isId(message.id));
  const isAnswer = message?.method === undefined && (message?.result ?? message?.error) !== undefined;
  return message?.jsonrpc === "2.0" && (isCall || isAnswer) ? { message } : { refusal: notJsonRpc(message?.id) };
}

export function notJsonRpc(id: unknown): Message {
  const problem = "That is not a JSON-RPC 2.0 message. Send one request object to a line, with no batches.";
  return rpcError(isId(id) ? id : null, rpcCodes.invalidRequest, problem);
}

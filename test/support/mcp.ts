import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioTransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpTransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { ClientTerms } from "../../src/contract/access.ts";
import type { ErrorBody } from "../../src/contract/errors.ts";
import { shimPath } from "../../src/hosts/launch.ts";
import type { TestApp } from "./app.ts";

export const transports = ["shim", "http"] as const;
/** The 2.x client in each era, the 1.x client, and a 2024-11-05 handshake written by hand. */
export const eras = ["modern", "legacy", "sdk1", "raw"] as const;

// biome-ignore lint/suspicious/noExplicitAny: tests look into answers freely
export type Json = any;

export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface AgentOptions extends Partial<ClientTerms> {
  transport?: (typeof transports)[number];
  era?: (typeof eras)[number];
  name?: string;
  /** Connects as a client that exists already. */
  token?: string;
  /** Starts this in place of the shim with a token. */
  launch?: Launch;
}

interface Connection {
  /** The official client; absent in the raw era. */
  client?: Json;
  /** Any request. Rejects on a protocol error. */
  request(method: string, params?: object, signal?: AbortSignal): Promise<Json>;
  close(): Promise<void>;
  /** The shim's process id. */
  pid?: number;
}

export interface Agent extends Connection {
  clientId: string;
  token: string;
  /** Every notification so far. */
  notifications: Json[];
  /** Gives the tool's result, or `{error}` when it failed. Rejects when the connection ends. */
  call(name: string, args?: object, signal?: AbortSignal): Promise<Json & { error?: ErrorBody }>;
}

const clientInfo = { name: "test", version: "1" };
const TIMEOUT_MS = 170_000;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

const enabling = new WeakMap<TestApp, Promise<unknown>>();

/** Turns MCP on, and HTTP too if asked. Gives the HTTP address. Several may be called at once. */
export function enableMcp(app: TestApp, http = false): Promise<string> {
  const enable = async () => {
    const now = await app.owner.call("get_mcp", {});
    if (now.enabled && (!http || now.httpUrl)) return now.httpUrl as string;
    const httpPort = http ? await freePort() : undefined;
    return (await app.owner.call("set_mcp", { enabled: true, httpPort })).httpUrl as string;
  };
  const done = (enabling.get(app) ?? Promise.resolve()).then(enable, enable);
  enabling.set(app, done);
  return done;
}

/** As a host would start it: with nothing in the environment but the token and the home. */
export function shimLaunch(app: TestApp, token: string): Launch {
  const env = { PARROTSCRIBE_HOME: app.home.root, PARROTSCRIBE_MCP_TOKEN: token };
  return { command: process.execPath, args: [shimPath], env };
}

/** A stdio server, spoken to line by line. */
export class RawStdio implements Connection {
  readonly process: ChildProcessWithoutNullStreams;
  /** Gives the exit status. */
  readonly exited: Promise<number | null>;
  stderr = "";
  readonly #waiting = new Map<number, (answer: Json) => void>();
  #lastId = 0;

  /** `unclaimed` collects notifications, and answers to lines that `request` did not send. */
  constructor(
    { command, args, env = {} }: Launch,
    readonly unclaimed: Json[] = [],
  ) {
    this.process = spawn(command, args, { env });
    this.process.stdin.on("error", () => {});
    this.process.stderr.on("data", (chunk) => {
      this.stderr += chunk;
    });
    createInterface(this.process.stdout).on("line", (line) => {
      const message = JSON.parse(line);
      (this.#waiting.get(message.id) ?? ((other) => unclaimed.push(other)))(message);
      this.#waiting.delete(message.id);
    });
    this.exited = once(this.process, "close").then(([status]) => {
      for (const settle of this.#waiting.values()) settle({ error: { message: `Connection closed: ${this.stderr}` } });
      return status;
    });
  }

  get pid() {
    return this.process.pid;
  }

  send(message: object): void {
    this.process.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  async request(method: string, params?: object, signal?: AbortSignal): Promise<Json> {
    if (this.process.exitCode !== null) throw new Error(`Connection closed: ${this.stderr}`);
    const id = ++this.#lastId;
    this.send({ id, method, params });
    return resultOf(
      await new Promise((settle, reject) => {
        this.#waiting.set(id, settle);
        signal?.addEventListener("abort", () => {
          this.send({ method: "notifications/cancelled", params: { requestId: id } });
          reject(signal.reason);
        });
      }),
    );
  }

  async initialize(protocolVersion = "2024-11-05"): Promise<Json> {
    const result = await this.request("initialize", { protocolVersion, capabilities: {}, clientInfo });
    this.send({ method: "notifications/initialized" });
    return result;
  }

  async close(): Promise<void> {
    this.process.stdin.end();
    await this.exited;
  }
}

function resultOf({ result, error }: Json): Json {
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}

async function rawHttp(url: string, authorization: string): Promise<Connection> {
  const closed = new AbortController();
  const headers: Record<string, string> = {
    authorization,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  let lastId = 0;
  async function request(method: string, params?: object, signal?: AbortSignal) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params });
    const ended = signal ? AbortSignal.any([signal, closed.signal]) : closed.signal;
    const response = await fetch(url, { method: "POST", headers, body, signal: ended });
    const session = response.headers.get("mcp-session-id");
    if (session) headers["mcp-session-id"] = session;
    const text = await response.text();
    return resultOf(JSON.parse(/^data: (.+)$/m.exec(text)?.[1] ?? text));
  }
  await request("initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo });
  return { request, close: async () => closed.abort() };
}

async function open(era: string, target: Launch | URL, token: string, notifications: Json[]): Promise<Connection> {
  const authorization = `Bearer ${token}`;
  if (era === "raw") {
    if (target instanceof URL) return rawHttp(target.href, authorization);
    const raw = new RawStdio(target, notifications);
    await raw.initialize();
    return { request: raw.request.bind(raw), close: raw.close.bind(raw), pid: raw.pid };
  }
  const isV1 = era === "sdk1";
  const mode = era === "modern" ? { pin: "2026-07-28" } : "legacy";
  const client: Json = isV1 ? new ClientV1(clientInfo) : new Client(clientInfo, { versionNegotiation: { mode } });
  client.fallbackNotificationHandler = async (notification: Json) => void notifications.push(notification);
  const transport: Json =
    target instanceof URL
      ? new (isV1 ? HttpTransportV1 : StreamableHTTPClientTransport)(target, {
          requestInit: { headers: { authorization } },
        })
      : new (isV1 ? StdioTransportV1 : StdioClientTransport)({ ...target, stderr: "ignore" });
  await client.connect(transport);
  // The clients check each result against its output schema once they have seen the list.
  await client.listTools();
  function request(method: string, params?: object, signal?: AbortSignal) {
    const options = { signal, timeout: TIMEOUT_MS };
    if (method === "tools/call")
      return isV1 ? client.callTool(params, undefined, options) : client.callTool(params, options);
    return isV1
      ? client.request({ method, params }, ResultSchema, options)
      : client.request({ method, params }, options);
  }
  return { client, request, close: () => client.close(), pid: transport.pid };
}

/**
 * Turns MCP on, adds a client on the given terms, and connects to the app as that client. Rate limits are off unless
 * `rateLimited` is true. With a `token` or a `launch` and the shim, the app need not be running.
 */
export async function connectAgent(app: TestApp, options: AgentOptions = {}): Promise<Agent> {
  const { transport = "shim", era = "modern", name = "Test agent", token: given, launch, ...terms } = options;
  const isNew = given === undefined && launch === undefined;
  const url = isNew || transport === "http" ? await enableMcp(app, transport === "http") : "";
  const token = isNew
    ? (await app.owner.call("add_client", { name, rateLimited: false, ...terms })).token
    : (given ?? "");
  const notifications: Json[] = [];
  const target = transport === "http" ? new URL(url) : (launch ?? shimLaunch(app, token));
  const connection = await open(era, target, token, notifications);

  async function call(tool: string, args: object = {}, signal?: AbortSignal) {
    const result = await connection.request("tools/call", { name: tool, arguments: args }, signal);
    const { text } = result.content[0];
    const isWellFormed = result.isError
      ? result.structuredContent === undefined && result.content.length === 1
      : isDeepStrictEqual(JSON.parse(text), result.structuredContent);
    if (!isWellFormed) throw new Error(`The result of ${tool} breaks R1 or R2: ${JSON.stringify(result)}`);
    return JSON.parse(text);
  }
  return { ...connection, clientId: token.split("_")[1], token, notifications, call };
}

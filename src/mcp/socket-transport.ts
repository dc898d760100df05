import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import {
  failureOf,
  type Id,
  isRequest,
  MAX_OPEN_REQUESTS,
  type Message,
  notJsonRpc,
  parseLine,
  rpcCodes,
  rpcError,
  tooManyOpen,
} from "../contract/mcp/wire.ts";
import { drained, type LineReader } from "../platform/lines.ts";

// A client that sends faster than it is answered gets a pause after each message, longer after a long one.
const PACE_BYTES_PER_MS = 20_000;

/**
 * MCP's stdio framing on a socket. Unlike the SDK's transport it answers a bad line and goes on, and it reads only as
 * fast as the client takes its answers, so no client can grow the app's memory or keep it from the others.
 */
export class SocketTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #open = new Set<Id>();
  /** Notifications for a client that is not reading. They only say what to read again, so one of each is enough. */
  readonly #heldBack = new Set<string>();

  constructor(
    private readonly socket: Socket,
    private readonly lines: LineReader,
  ) {}

  async start(): Promise<void> {
    this.socket.on("drain", () => {
      for (const line of this.#heldBack) this.socket.write(line);
      this.#heldBack.clear();
    });
    void this.#read().finally(() => this.close());
    if (this.socket.closed) queueMicrotask(() => this.onclose?.());
    else this.socket.once("close", () => this.onclose?.());
  }

  async send(sent: JSONRPCMessage): Promise<void> {
    const message = sent as Message;
    if (message.method === undefined) this.#open.delete(message.id as Id);
    this.#write(message);
  }

  async close(): Promise<void> {
    this.socket.destroy();
  }

  #write(message: Message): void {
    if (!this.socket.writable) return;
    const line = `${JSON.stringify(message)}\n`;
    if (message.method !== undefined && this.socket.writableNeedDrain) this.#heldBack.add(line);
    else this.socket.write(line);
  }

  async #read(): Promise<void> {
    for (let line = await this.lines.next(); line !== undefined; line = await this.lines.next()) {
      if (this.socket.destroyed) return;
      const { message, refusal } = parseLine(line);
      const objection = message ? this.#deliver(message) : refusal;
      if (objection) this.#write(objection);
      const bytes = typeof line === "string" ? line.length : this.lines.maxBytes;
      if (this.lines.isBehind || bytes > PACE_BYTES_PER_MS) await sleep(1 + bytes / PACE_BYTES_PER_MS);
      if (this.socket.writableNeedDrain) await drained(this.socket);
    }
  }

  /** Gives the refusal, if there is one. */
  #deliver(message: Message): Message | undefined {
    let valid: JSONRPCMessage;
    try {
      valid = parseJSONRPCMessage(message);
    } catch {
      return isRequest(message) ? notJsonRpc(message.id) : undefined;
    }
    if (isRequest(message)) {
      if (this.#open.size >= MAX_OPEN_REQUESTS) return failureOf(message, tooManyOpen);
      if (this.#open.has(message.id)) {
        return rpcError(null, rpcCodes.invalidRequest, "A request with that id is still open. Use a new id for each.");
      }
      this.#open.add(message.id);
    }
    if (message.method === "notifications/cancelled") this.#open.delete(message.params?.requestId as Id);
    this.onmessage?.(valid);
    return undefined;
  }
}

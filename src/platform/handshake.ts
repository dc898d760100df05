import { createHmac, randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import type { LineReader } from "./lines.ts";
import { clientIdOf, hashToken } from "./token.ts";

// What opens every connection to the MCP socket, one JSON object to a line:
//   shim: {handshake: 1, clientId, nonce}    app: {proof}
//   shim: {token}                            app: {accepted: true}
// In place of either answer the app may send {refused}, and close.
const VERSION = 1;

export const HANDSHAKE_LINE_BYTES = 1024;

/** `token` and `version` are final; `busy` may pass. */
type Refusal = "token" | "version" | "busy";

export type Greeting = "accepted" | "unproven" | "closed" | Refusal;

const proofOf = (tokenHash: string, nonce: string): string =>
  createHmac("sha256", tokenHash).update(`parrotscribe app ${nonce}`).digest("hex");

async function receive(lines: LineReader): Promise<Record<string, unknown> | undefined> {
  const line = await lines.next();
  if (line === undefined) return undefined;
  try {
    return { ...JSON.parse(line as string) };
  } catch {
    return {};
  }
}

const lineOf = (message: object): string => `${JSON.stringify(message)}\n`;

export interface Identity {
  clientId: string;
  /** Asked for only once the app has said that it knows the client. */
  token(): Promise<string>;
}

/** The shim's side. Whatever else may listen at the socket's path never sees the token. */
export async function greetApp(socket: Socket, lines: LineReader, identity: Identity): Promise<Greeting> {
  const nonce = randomBytes(16).toString("hex");
  socket.write(lineOf({ handshake: VERSION, clientId: identity.clientId, nonce }));
  let answer = await receive(lines);
  if (answer && !answer.refused) {
    const token = await identity.token();
    if (answer.proof !== proofOf(hashToken(token), nonce)) return "unproven";
    socket.write(lineOf({ token }));
    answer = await receive(lines);
  }
  if (!answer) return "closed";
  if (answer.accepted === true) return "accepted";
  return answer.refused === "busy" || answer.refused === "version" ? answer.refused : "token";
}

export interface Doorkeeper {
  tokenHashOf(clientId: string): string | undefined;
  isValid(token: string): boolean;
  hasRoomFor(clientId: string): boolean;
}

/** The app's side. Gives the client's id, or closes the socket. */
export async function admitClient(socket: Socket, lines: LineReader, door: Doorkeeper): Promise<string | undefined> {
  const refuse = (refused: Refusal): undefined => void socket.end(lineOf({ refused }), () => socket.destroy());
  const { handshake, clientId, nonce } = (await receive(lines)) ?? {};
  if (typeof handshake !== "number") return void socket.destroy();
  if (handshake !== VERSION) return refuse("version");
  if (typeof clientId !== "string" || typeof nonce !== "string") return refuse("token");
  const tokenHash = door.tokenHashOf(clientId);
  if (!tokenHash) return refuse("token");

  socket.write(lineOf({ proof: proofOf(tokenHash, nonce) }));
  const { token } = (await receive(lines)) ?? {};
  if (typeof token !== "string" || clientIdOf(token) !== clientId || !door.isValid(token)) return refuse("token");
  if (!door.hasRoomFor(clientId)) return refuse("busy");
  socket.write(lineOf({ accepted: true }));
  return clientId;
}

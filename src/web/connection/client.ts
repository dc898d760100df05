import { create } from "zustand";
import { type Body, OwnerClient } from "../../client/owner-client.ts";
import { ProductError } from "../../contract/errors.ts";
import { authorization, resume } from "./pass.ts";

export type Link = "online" | "offline" | "signed_out";

export const useLink = create<Link>(() => "online");

const notRunning = (): ProductError =>
  new ProductError("not_running", "parrotscribe is not running. Start it with `parrotscribe`, and try again.");

// Safari cannot iterate a stream.
async function* chunks(response: Response): Body {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

export async function send(path: string, request: RequestInit, headers: Record<string, string> = {}): Promise<Body> {
  const attempt = (): Promise<Response> =>
    fetch(path, { ...request, headers: { ...headers, ...authorization() } }).catch((error) => {
      throw request.signal?.aborted ? error : notRunning();
    });
  // While the app is away, anything could be listening on its port.
  if (useLink.getState() !== "online") throw notRunning();
  let response = await attempt();
  if (response.status === 401 && (await resume())) response = await attempt();
  if (response.status !== 401) return chunks(response);
  useLink.setState("signed_out");
  throw ProductError.from((await response.json()).error);
}

export const client = new OwnerClient((path, { json, signal }) =>
  send(path, { method: json === undefined ? "GET" : "POST", body: json, signal }),
);

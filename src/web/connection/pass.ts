import { create } from "zustand";
import { type Pass, proofText, type ResumeKey } from "../../contract/page-access.ts";

const STORAGE_KEY = "pass";

const storedPass = (): Pass => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{"token":"","urlKey":""}');

/** All of a browser's tabs share one pass. */
export const usePass = create<Pass>(storedPass);
addEventListener("storage", (event) => event.key === STORAGE_KEY && usePass.setState(storedPass()));

// Never stored: a program that takes the port while the app is down can read this origin's storage.
let resumeKey: ResumeKey | undefined;

export const authorization = (): Record<string, string> => ({ authorization: `Bearer ${storedPass().token}` });

async function post<Answer>(step: string, fields: Record<string, string>, headers = {}): Promise<Answer | undefined> {
  try {
    const response = await fetch(`/sign-in/${step}`, { method: "POST", headers, body: new URLSearchParams(fields) });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

function keep(pass: Pass | undefined): boolean {
  if (!pass) return false;
  localStorage.setItem(STORAGE_KEY, JSON.stringify(pass));
  usePass.setState(pass);
  return true;
}

export async function signInWithLink(): Promise<void> {
  const code = location.hash.slice(1);
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  keep(await post<Pass>("link", { code }));
}

export async function renewResumeKey(): Promise<void> {
  resumeKey = (await post<ResumeKey>("resume-key", {}, authorization())) ?? resumeKey;
}

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
const hex = (bytes: ArrayBuffer): string =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function expectedProof(secret: string, nonce: string): Promise<string> {
  const hash = hex(await crypto.subtle.digest("SHA-256", utf8(secret)));
  const key = await crypto.subtle.importKey("raw", utf8(hash), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, utf8(proofText(location.origin, nonce))));
}

/** Gets a new pass, once whatever now holds the port has proved that it is the app. */
export async function resume(): Promise<boolean> {
  if (!resumeKey) return false;
  const { id, secret } = resumeKey;
  const nonce = crypto.randomUUID();
  const answer = await post<{ proof: string }>("proof", { id, nonce });
  if (answer?.proof !== (await expectedProof(secret, nonce))) return false;
  return keep(await post<Pass>("resume", { id, secret }));
}

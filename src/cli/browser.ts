import { execFile } from "node:child_process";

export function hasDesktop(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  return !SSH_CONNECTION && (process.platform !== "linux" || Boolean(DISPLAY || WAYLAND_DISPLAY));
}

export async function openInBrowser(url: string): Promise<void> {
  // On macOS every user can read a process's arguments, and nothing else keeps them from redeeming the link first.
  if (process.platform === "darwin") execFile("osascript", () => {}).stdin?.end(`open location ${JSON.stringify(url)}`);
  else await (await import("open")).default(url);
}

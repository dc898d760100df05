import { toast } from "./toasts.tsx";

export async function toClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    toast("The browser refused the clipboard. Select the text and copy it.", "problem");
    return false;
  }
}

export async function copy(text: string, what: string): Promise<void> {
  if (await toClipboard(text)) toast(`${what} copied`);
}

export function download(url: string, fileName = ""): void {
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
}

export function downloadText(text: string, fileName: string): void {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(url, fileName);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

import { toast } from "./toasts.tsx";

export async function copy(text: string, what: string): Promise<void> {
  await navigator.clipboard.writeText(text).then(
    () => toast(`${what} copied`),
    () => toast("The browser refused the clipboard. Select the text and copy it.", "problem"),
  );
}

export function download(url: string, fileName = ""): void {
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
}

export function downloadText(text: string, fileName: string): void {
  const url = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(url, fileName);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

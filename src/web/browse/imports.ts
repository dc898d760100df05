import { create } from "zustand";
import type { Progress } from "../../contract/progress.ts";
import { upload } from "../connection/files.ts";
import { toast } from "../ui/toasts.tsx";

const MAX_WAITING_FILES = 5000;

export interface Import {
  id: string;
  file: File;
  cancel: AbortController;
  state: "waiting" | "running" | "done" | "failed";
  progress?: Progress;
  message?: string;
  sessionId?: string;
}

export const useImports = create<Import[]>(() => []);

export const isUnfinished = ({ state }: Import): boolean => state === "waiting" || state === "running";

function update(id: string, change: Partial<Import>): void {
  useImports.setState((all) => all.map((one) => (one.id === id ? { ...one, ...change } : one)), true);
}

/** Cancels those that are not finished. */
export function removeImports(gone: Import[]): void {
  const ids = new Set(gone.map((one) => one.id));
  useImports.setState((all) => all.filter((one) => !ids.has(one.id)), true);
  for (const one of gone) one.cancel.abort();
}

async function runNext(): Promise<void> {
  const next = useImports.getState().find(isUnfinished);
  if (next?.state !== "waiting") return;
  const { id, file, cancel } = next;
  update(id, { state: "running" });
  try {
    const onProgress = (progress: Progress): void =>
      update(id, { progress: { ...progress, label: progress.label.replace(`: ${file.name}`, "") } });
    const { sessions, failures, notes } = await upload(file, { signal: cancel.signal, onProgress });
    const message = [...failures, ...notes].map((about) => about.message).join(" ");
    update(id, { state: sessions.length > 0 ? "done" : "failed", sessionId: sessions[0]?.sessionId, message });
  } catch (error) {
    update(id, { state: "failed", message: (error as Error).message });
  }
  void runNext();
}

export function importFiles(files: File[]): void {
  if (useImports.getState().length + files.length > MAX_WAITING_FILES) {
    toast(`The page takes ${MAX_WAITING_FILES} files at a time. For more, run \`parrotscribe import\`.`, "problem");
    return;
  }
  const added = files.map(
    (file): Import => ({ id: crypto.randomUUID(), file, cancel: new AbortController(), state: "waiting" }),
  );
  useImports.setState((all) => [...all, ...added], true);
  void runNext();
}

export function chooseFiles(): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.onchange = () => importFiles([...(picker.files ?? [])]);
  picker.click();
}

// Closing the tab would cancel what is still being sent.
addEventListener("beforeunload", (event) => useImports.getState().some(isUnfinished) && event.preventDefault());

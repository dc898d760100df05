import { CircleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { IconButton } from "./button.tsx";
import { Message } from "./states.tsx";

const NEWS_LIFE_MS = 5000;
const MAX_TOASTS = 3;

interface Toast {
  text: string;
  kind: "news" | "problem";
}

const useToasts = create<Toast[]>(() => []);

const dismiss = (gone: Toast): void => useToasts.setState((all) => all.filter((one) => one !== gone), true);

/** News fades by itself. A problem stays until it is dismissed. */
export function toast(text: string, kind: Toast["kind"] = "news"): void {
  const added = { text, kind };
  useToasts.setState((all) => [...all.filter((one) => one.text !== text), added].slice(-MAX_TOASTS), true);
  if (kind === "news") setTimeout(dismiss, NEWS_LIFE_MS, added);
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" role="status">
      {useToasts().map((one) => (
        <div className="toast" key={one.text} data-kind={one.kind}>
          {one.kind === "problem" && <CircleAlert />}
          <p>
            <Message text={one.text} />
          </p>
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(one)} />
        </div>
      ))}
    </div>
  );
}

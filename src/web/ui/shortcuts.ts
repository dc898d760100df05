import { useEffect, useEffectEvent } from "react";

const isMac = navigator.userAgent.includes("Mac");

// Recording and muting take Alt, so that a note typed outside its field cannot end or silence a meeting.
export const shortcuts = {
  record: { keys: "Alt+R", does: "Start or stop recording" },
  mute: { keys: "Alt+M", does: "Mute or unmute the microphone" },
  note: { keys: "N", does: "Write a note" },
  search: { keys: "/", does: "Search the library" },
  find: { keys: "Mod+F", does: "Find in this transcript" },
  play: { keys: "Space", does: "Play or pause" },
  back: { keys: "J", does: "Back 10 seconds" },
  forward: { keys: "L", does: "Forward 10 seconds" },
  help: { keys: "?", does: "Show these shortcuts" },
} as const;

export function keyCaps(keys: string): string[] {
  const names: Record<string, string> = isMac ? { Mod: "⌘", Alt: "⌥" } : { Mod: "Ctrl" };
  return keys.split("+").map((key) => names[key] ?? key);
}

function pressed(event: KeyboardEvent): string {
  if (isMac ? event.ctrlKey : event.metaKey) return "";
  // On a Mac, Alt turns a letter into another character.
  const letter = event.altKey && isMac ? event.code.replace("Key", "") : event.key.toUpperCase();
  const modifiers = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt"];
  return [...modifiers, event.key === " " ? "Space" : letter].filter(Boolean).join("+");
}

function isTaken(target: Element, keys: string): boolean {
  if (target.closest("dialog, [role=menu]")) return true;
  const isTyping = target.matches("input:not([type=range]), textarea, select");
  if (isTyping) return !keys.startsWith("Mod") && (isMac || !keys.startsWith("Alt"));
  return keys === "Space" && target.matches("button, summary");
}

export function useShortcut(name: keyof typeof shortcuts, run: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { keys } = shortcuts[name];
    // A browser's autofill sends key events that have no key.
    if (!event.key || event.repeat || pressed(event) !== keys || isTaken(event.target as Element, keys)) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}

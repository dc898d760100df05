import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { keyCaps, shortcuts } from "../ui/shortcuts.ts";

const inLists = [
  { keys: "↑+↓", does: "Move through sessions or lines" },
  { keys: "Enter", does: "Open the session, or play the line" },
  { keys: "E", does: "Correct the line" },
];

export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className="keys">
      {keyCaps(keys).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}

export function ShortcutList({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <ul className="shortcuts">
        {[...Object.values(shortcuts), ...inLists].map(({ keys, does }) => (
          <li key={keys}>
            {does} <Keys keys={keys} />
          </li>
        ))}
      </ul>
      <footer>
        <Button onClick={onClose}>Done</Button>
      </footer>
    </Dialog>
  );
}

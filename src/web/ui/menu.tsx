import * as Dropdown from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useRef } from "react";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  run(): void;
}

interface MenuProps {
  /** The button that opens it. */
  children: ReactNode;
  items: (MenuItem | false)[];
}

export function Menu({ children, items }: MenuProps): ReactNode {
  const chosen = useRef<MenuItem>(undefined);
  // An item runs once the focus is back on the button, so that a dialog that it opens returns there.
  const runChosen = (): void =>
    queueMicrotask(() => {
      chosen.current?.run();
      chosen.current = undefined;
    });
  return (
    // A modal menu injects a style sheet, which the content policy forbids.
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={runChosen}>
          {items
            .filter((item) => item !== false)
            .map((item) => (
              <Dropdown.Item
                key={item.label}
                data-danger={item.danger}
                onSelect={() => {
                  chosen.current = item;
                }}
              >
                {item.icon && <item.icon />}
                {item.label}
              </Dropdown.Item>
            ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

import { type ReactNode, useState } from "react";
import { useRead } from "../connection/queries.ts";
import { ShortcutList } from "../shell/shortcut-list.tsx";
import { chooseTheme, chosenTheme } from "../shell/theme.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { type Choice, Select } from "../ui/fields.tsx";
import { Group, Row } from "./group.tsx";

const themes: Choice[] = [
  ["system", "Like the system"],
  ["light", "Light"],
  ["dark", "Dark"],
];

export function General(): ReactNode {
  const app = useRead("get_app", {}).data;
  const [dialog, setDialog] = useState<"shortcuts" | "quit">();
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      <Group>
        <Row label="Appearance">
          <Select aria-label="Appearance" choices={themes} defaultValue={chosenTheme()} onChange={chooseTheme} />
        </Row>
        <Row label="Keyboard shortcuts">
          <Button aria-label="Show the keyboard shortcuts" onClick={() => setDialog("shortcuts")}>
            Show
          </Button>
        </Row>
      </Group>
      <Group>
        <Row label="Library folder" hint={<code>{app?.home}</code>} />
        <Row label={`parrotscribe ${app?.version}`} hint="It keeps running, and recording, when this page is closed.">
          <Button onClick={() => setDialog("quit")}>Quit…</Button>
        </Row>
      </Group>
      {dialog === "shortcuts" && <ShortcutList onClose={onClose} />}
      {dialog === "quit" && (
        <Confirm title="Quit parrotscribe?" verb="Quit" operation="quit" input={{}} onClose={onClose}>
          A recording is stopped and kept. Run <code>parrotscribe</code> to start again.
        </Confirm>
      )}
    </>
  );
}

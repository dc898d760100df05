import type { ReactNode } from "react";
import { type Choice, including, Select } from "../ui/fields.tsx";
import { Group, Row } from "./group.tsx";
import { usePreferences } from "./preferences.ts";
import { SourceTest } from "./source-test.tsx";

const silences: Choice[] = [
  ["0", "Never"],
  ...["5", "15", "30", "60"].map((minutes): Choice => [minutes, `After ${minutes} min`]),
];

export function Audio(): ReactNode {
  const { values, change } = usePreferences();
  const minutes = String(values?.silenceStopMinutes ?? 0);
  return (
    <>
      <SourceTest />
      <Group>
        <Row label="Stop when nobody speaks" hint="Ends a recording that was left running.">
          <Select
            aria-label="Stop when nobody speaks"
            value={minutes}
            choices={including(silences, minutes, `After ${minutes} min`)}
            onChange={(chosen) => change({ silenceStopMinutes: Number(chosen) })}
          />
        </Row>
      </Group>
    </>
  );
}

import { AudioLines } from "lucide-react";
import type { ReactNode } from "react";
import { useAction, useRead } from "../connection/queries.ts";
import { Meter } from "../live/meter.tsx";
import { type SourceHealth, sourceNames, useLive } from "../live/status.ts";
import { Button } from "../ui/button.tsx";
import { type Choice, including, Select } from "../ui/fields.tsx";
import { Message, Problem } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";
import { usePreferences } from "./preferences.ts";

const TEST_SECONDS = 6;

const sources = [
  { source: "microphone", setting: "microphone", list: "microphones", hint: "Your side of the call." },
  { source: "system", setting: "systemAudio", list: "systemAudio", hint: "Everyone else, as you hear them." },
] as const;

function Verdict({ health }: SourceHealth): ReactNode {
  if (health === "ok") return <span className="badge good">Working</span>;
  return <span className="badge warning">{health === "silent" ? "Nothing heard" : "Not available"}</span>;
}

/** Chooses both devices and shows their levels, during a test or a recording. */
export function SourceTest(): ReactNode {
  const { data: devices, error } = useRead("list_devices", {});
  const { values, change } = usePreferences();
  const test = useAction("test_sources", { inline: true });
  const live = useLive();
  return (
    <>
      <Group>
        {sources.map(({ source, setting, list, hint }) => {
          const names = devices?.[list].map(({ name }): Choice => [name, name]) ?? [];
          const value = values?.[setting] ?? "default";
          const result = test.data?.sources.find((tested) => tested.source === source);
          const health = live?.sources.find((one) => one.source === source)?.health ?? "ok";
          return (
            <Row
              key={source}
              label={
                <>
                  {sourceNames[source]} {result && <Verdict {...result} />}
                </>
              }
              hint={<Message text={result?.problem ?? hint} />}
              below={<Meter source={source} health={health} idle={!live && !test.isPending} />}
            >
              <Select
                aria-label={sourceNames[source]}
                value={value}
                choices={including([["default", "System default"], ...names], value)}
                onChange={(device) => change({ [setting]: device })}
              />
            </Row>
          );
        })}
        {!live && (
          <Row hint="Say something, and play any sound. Nothing is stored.">
            <Button icon={AudioLines} busy={test.isPending} onClick={() => test.mutate({ seconds: TEST_SECONDS })}>
              {test.isPending ? "Listening" : "Test both"}
            </Button>
          </Row>
        )}
      </Group>
      <Problem text={(test.error ?? error)?.message ?? devices?.problem} />
    </>
  );
}

import { type ReactNode, useState } from "react";
import type { Retention as Periods, RetentionEffect } from "../../contract/operations/keeping.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { type Choice, including, Select } from "../ui/fields.tsx";
import { counted, day } from "../ui/format.ts";
import { Loaded, Problem } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";

const usualPeriods: Choice[] = [
  ["0", "Forever"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
  ["365", "1 year"],
  ["730", "2 years"],
];

const kinds = [
  { name: "audioRetentionDays", label: "Keep audio", hint: "The transcript stays when its audio goes." },
  { name: "transcriptRetentionDays", label: "Keep sessions", hint: "Transcript, notes and audio go together." },
] as const;

function inWords({ deleted, losingAudio }: RetentionEffect): string {
  const losses = [
    deleted > 0 && counted(deleted, "session"),
    losingAudio > 0 && `the audio of ${counted(losingAudio, "session")}`,
  ];
  const lost = losses.filter(Boolean).join(" and ");
  return lost ? `This deletes ${lost} now, for good.` : "Nothing is old enough to be deleted now.";
}

function Preview({ periods, onEnd }: { periods: Periods; onEnd(): void }): ReactNode {
  const apply = useAction("set_retention");
  return (
    <Loaded query={useRead("preview_retention", periods)}>
      {(effect) => {
        const deletes = effect.deleted + effect.losingAudio > 0;
        return (
          <div className="stack preview">
            <strong role="status">{inWords(effect)}</strong>
            {effect.examples.length > 0 && (
              <ul>
                {effect.examples.map(({ sessionId, title, startedAt }) => (
                  <li key={sessionId}>
                    <bdi className="clip">{title}</bdi>
                    <small className="figures">{day(startedAt)}</small>
                  </li>
                ))}
              </ul>
            )}
            <div className="actions">
              <Button
                tone={deletes ? "danger" : "primary"}
                busy={apply.isPending}
                onClick={() => apply.mutate(periods, { onSuccess: onEnd })}
              >
                {deletes ? "Delete and apply" : "Apply"}
              </Button>
              <Button onClick={onEnd}>Cancel</Button>
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

/** A new period changes nothing until its preview has been shown and confirmed. */
export function Retention(): ReactNode {
  const [draft, setDraft] = useState<Periods>();
  return (
    <Group title="Retention">
      <Loaded query={useRead("get_retention", {})}>
        {({ pausedBecause, ...stored }) => {
          const periods = draft ?? stored;
          return (
            <>
              {kinds.map(({ name, label, hint }) => (
                <Row key={name} label={label} hint={hint}>
                  <Select
                    aria-label={label}
                    value={periods[name]}
                    choices={including(usualPeriods, String(periods[name]), counted(periods[name], "day"))}
                    onChange={(days) => setDraft({ ...periods, [name]: Number(days) })}
                  />
                </Row>
              ))}
              {pausedBecause && !draft && (
                <Row hint={<Problem text={pausedBecause} />}>
                  <Button onClick={() => setDraft(stored)}>Review</Button>
                </Row>
              )}
              {draft && <Preview key={Object.values(draft).join()} periods={draft} onEnd={() => setDraft(undefined)} />}
            </>
          );
        }}
      </Loaded>
    </Group>
  );
}

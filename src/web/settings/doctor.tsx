import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import type { Finding } from "../../contract/operations/keeping.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Field, Input } from "../ui/fields.tsx";
import { Message, ProgressBar } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";

const verdicts: Record<Finding["status"], [label: string, tone: string]> = {
  ok: ["OK", "good"],
  repaired: ["Repaired", "good"],
  warning: ["Warning", "warning"],
  problem: ["Problem", "bad"],
};

const useRepair = create<{ isAsking: boolean; report?: Finding[] }>(() => ({ isAsking: false }));

export const askToRepair = (): void => useRepair.setState({ isAsking: true });
const closeRepair = (): void => useRepair.setState({ isAsking: false, report: undefined });

const isDamaged = (findings: Finding[]): boolean =>
  findings.some(({ area, status }) => area === "library" && status === "problem");

function Findings({ findings }: { findings: Finding[] }): ReactNode {
  return findings.map(({ area, status, message }) => (
    <Row key={area + message} hint={<Message text={message} />}>
      <span className={`badge ${verdicts[status][1]}`}>{verdicts[status][0]}</span>
    </Row>
  ));
}

function AskToRepair(): ReactNode {
  const app = useRead("get_app", {}).data;
  const [needsPassphrase] = useState(app?.library !== "ready" && app?.hasPassphrase);
  const repair = useAction("run_doctor", {
    inline: true,
    onDone: ({ findings }) => useRepair.setState({ report: findings.filter(({ area }) => area === "library") }),
  });
  return (
    <FormDialog
      title="Repair the library?"
      verb="Repair"
      danger
      action={repair}
      onClose={closeRepair}
      onSubmit={({ passphrase }) => repair.mutate({ repair: true, skipAudio: true, passphrase })}
    >
      <p className="muted">
        Everything that can be read is kept, and what cannot is given up. If you have a recent backup, restoring it may
        lose less.
      </p>
      {needsPassphrase && (
        <Field label="The library’s passphrase">
          <Input data-first required type="password" name="passphrase" autoComplete="current-password" />
        </Field>
      )}
    </FormDialog>
  );
}

/** It stands above every screen, because a repair closes and opens the library, and says only once what was lost. */
export function Repair(): ReactNode {
  const { isAsking, report } = useRepair();
  if (!report) return isAsking && <AskToRepair />;
  return (
    <Dialog
      title={isDamaged(report) ? "The library could not be repaired" : "The library is repaired"}
      onClose={closeRepair}
    >
      <div className="stack">
        <Group>
          <Findings findings={report} />
        </Group>
        <footer>
          <Button tone="primary" onClick={closeRepair}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}

export function Doctor(): ReactNode {
  const doctor = useAction("run_doctor");
  const { data, reset } = doctor;
  useEffect(() => useRepair.subscribe(({ report }) => report && reset()), [reset]);
  return (
    <Group title="Health">
      <Row
        label="Check the library"
        hint="Reads every session, its audio and the search index."
        below={doctor.isPending && <ProgressBar progress={doctor.progress} waiting="Checking" />}
      >
        <Button busy={doctor.isPending} onClick={() => doctor.mutate({})}>
          Check
        </Button>
        {data && isDamaged(data.findings) && <Button onClick={askToRepair}>Repair…</Button>}
      </Row>
      {data && <Findings findings={data.findings} />}
    </Group>
  );
}

import { type ReactNode, useState } from "react";
import type { Finding } from "../../contract/operations/keeping.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Message, ProgressBar } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";

const verdicts: Record<Finding["status"], [label: string, tone: string]> = {
  ok: ["OK", "good"],
  repaired: ["Repaired", "good"],
  warning: ["Warning", "warning"],
  problem: ["Problem", "bad"],
};

export function Doctor(): ReactNode {
  const doctor = useAction("run_doctor");
  const [isSalvaging, setSalvaging] = useState(false);
  return (
    <Group title="Health">
      <Row
        label="Check the library"
        hint="Reads every session, its audio and the search index."
        below={doctor.isPending && <ProgressBar progress={doctor.progress} waiting="Checking" />}
      >
        {doctor.data?.healthy === false && <Button onClick={() => setSalvaging(true)}>Repair…</Button>}
        <Button busy={doctor.isPending} onClick={() => doctor.mutate({})}>
          Check
        </Button>
      </Row>
      {doctor.data?.findings.map(({ area, status, message }) => (
        <Row key={area + message} hint={<Message text={message} />}>
          <span className={`badge ${verdicts[status][1]}`}>{verdicts[status][0]}</span>
        </Row>
      ))}
      {isSalvaging && (
        <Confirm
          title="Repair the library?"
          verb="Repair"
          operation="run_doctor"
          input={{ repair: true }}
          onClose={() => setSalvaging(false)}
          onDone={() => doctor.mutate({ skipAudio: true })}
        >
          Everything that can be read is kept, and what cannot is given up. If you have a recent backup, restoring it
          may lose less.
        </Confirm>
      )}
    </Group>
  );
}

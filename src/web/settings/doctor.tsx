import type { ReactNode } from "react";
import type { Finding } from "../../contract/operations/keeping.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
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
  return (
    <Group title="Health">
      <Row
        label="Check the library"
        hint="Reads every session, its audio and the search index."
        below={doctor.isPending && <ProgressBar progress={doctor.progress} waiting="Checking" />}
      >
        {doctor.data?.healthy === false && <Button onClick={() => doctor.mutate({ repair: true })}>Repair</Button>}
        <Button busy={doctor.isPending} onClick={() => doctor.mutate({})}>
          Check
        </Button>
      </Row>
      {doctor.data?.findings.map(({ area, status, message }) => (
        <Row key={area + message} hint={<Message text={message} />}>
          <span className={`badge ${verdicts[status][1]}`}>{verdicts[status][0]}</span>
        </Row>
      ))}
    </Group>
  );
}

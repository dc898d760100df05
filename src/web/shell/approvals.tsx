import { type ReactNode, useEffect, useState } from "react";
import type { Approval } from "../../contract/access.ts";
import { limits } from "../../contract/limits.ts";
import { useLink } from "../connection/client.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { ProgressTrack } from "../ui/states.tsx";
import { useNowMs } from "../ui/use-now.ts";

// A click that was meant for whatever stood here a moment ago must not allow a deletion.
const ARMING_MS = 700;

function Request({ approval, othersWaiting }: { approval: Approval; othersWaiting: number }): ReactNode {
  const answer = useAction("answer_approval");
  const reply = (allow: boolean): void => answer.mutate({ id: approval.id, allow });
  const secondsLeft = Math.max(0, Math.ceil((Date.parse(approval.expiresAt) - useNowMs()) / 1000));
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setArmed, ARMING_MS, true);
    return () => clearTimeout(timer);
  }, []);

  return (
    <Dialog role="alertdialog" title="An AI app asks for approval" onClose={() => reply(false)}>
      <div className="stack">
        <dl className="facts">
          <dt>App</dt>
          <dd>{approval.client}</dd>
          <dt>Action</dt>
          <dd>{approval.action}</dd>
          <dt>Target</dt>
          <dd dir="auto">{approval.target}</dd>
        </dl>
        <div className="progress">
          <ProgressTrack label="Time left" done={secondsLeft} total={limits.approvalSeconds} />
          <span>This cannot be undone.</span>
          <span className="figures">Denied in {secondsLeft} s</span>
        </div>
        <footer>
          {othersWaiting > 0 && <small className="aside">{othersWaiting} more waiting</small>}
          <Button onClick={() => reply(false)} busy={answer.isPending && !answer.variables.allow}>
            Deny
          </Button>
          <Button
            tone="danger"
            onClick={() => reply(true)}
            disabled={!isArmed}
            busy={answer.isPending && answer.variables.allow}
          >
            Allow once
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}

export function Approvals(): ReactNode {
  const [first, ...others] = useRead("list_approvals", {}).data?.approvals ?? [];
  const isOnline = useLink() === "online";
  return first && isOnline && <Request key={first.id} approval={first} othersWaiting={others.length} />;
}

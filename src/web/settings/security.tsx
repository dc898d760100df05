import { type ReactNode, useState } from "react";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";
import { Group, Row } from "./group.tsx";
import { GuardFields, RecoveryCode } from "./guard-fields.tsx";

function ChangeGuard({ onClose }: { onClose(): void }): ReactNode {
  const change = useAction("change_passphrase", {
    inline: true,
    onDone() {
      toast("The library’s lock is changed");
      onClose();
    },
  });
  return (
    <FormDialog
      title="Change how the library unlocks"
      verb="Change"
      action={change}
      onClose={onClose}
      onSubmit={({ passphrase }) => change.mutate({ passphrase })}
    >
      <GuardFields preferred="passphrase" />
    </FormDialog>
  );
}

function NewCode({ onClose }: { onClose(): void }): ReactNode {
  const renew = useAction("new_recovery_code", { inline: true });
  if (!renew.data) {
    return (
      <FormDialog
        title="Make a new recovery code?"
        verb="Make a code"
        action={renew}
        onClose={onClose}
        onSubmit={() => renew.mutate({})}
      >
        <p className="muted">The old code stops opening this library. Backups made earlier still need the old one.</p>
      </FormDialog>
    );
  }
  return (
    <Dialog title="Save your recovery code" onClose={onClose}>
      <div className="stack">
        <p className="muted">It is shown only once. Keep it away from this computer.</p>
        <RecoveryCode code={renew.data.recoveryCode} />
        <footer>
          <Button tone="primary" onClick={onClose}>
            I have saved it
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}

export function Security(): ReactNode {
  const app = useRead("get_app", {}).data;
  const [dialog, setDialog] = useState<"guard" | "code">();
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      <Group title="Encryption" note="Transcripts, audio, names and notes are always encrypted on disk.">
        <Row label={app?.hasPassphrase ? "Unlocks with a passphrase" : "Unlocks with the system keychain"}>
          <Button onClick={() => setDialog("guard")}>Change…</Button>
        </Row>
        <Row
          label={<>Recovery code {app?.needsRecoveryCode && <span className="badge warning">None saved</span>}</>}
          hint="The only way in when the passphrase or the keychain is lost."
        >
          <Button onClick={() => setDialog("code")}>New code…</Button>
        </Row>
      </Group>
      {dialog === "guard" && <ChangeGuard onClose={onClose} />}
      {dialog === "code" && <NewCode onClose={onClose} />}
    </>
  );
}

import { KeyRound, LockKeyhole } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { OutputOf } from "../../contract/operations.ts";
import { queryClient, useAction } from "../connection/queries.ts";
import { askToRepair } from "../settings/doctor.tsx";
import { RecoveryFields } from "../settings/guard-fields.tsx";
import { useRestore } from "../settings/restore.tsx";
import { Button } from "../ui/button.tsx";
import { Field, Input } from "../ui/fields.tsx";
import { Problem } from "../ui/states.tsx";
import { Sheet } from "./sheet.tsx";

function Recover({ onBack }: { onBack(): void }): ReactNode {
  const recover = useAction("recover_library", { inline: true });
  return (
    <Sheet
      icon={KeyRound}
      title="Recover your library"
      text="Enter the code that you saved during set-up, and choose how the library unlocks from now on."
      onSubmit={({ recoveryCode, passphrase }) => recover.mutate({ recoveryCode, passphrase })}
    >
      <RecoveryFields />
      <Problem text={recover.error?.message} />
      <Button type="submit" tone="primary" className="large" busy={recover.isPending}>
        Recover
      </Button>
      <div className="actions">
        <Button tone="quiet" onClick={onBack}>
          Back
        </Button>
        <Button tone="quiet" onClick={() => useRestore.setState(true)}>
          Restore a backup
        </Button>
      </div>
    </Sheet>
  );
}

export function Unlock({ app }: { app: OutputOf<"get_app"> }): ReactNode {
  const [isRecovering, setRecovering] = useState(false);
  const unlock = useAction("unlock_library", { inline: true });
  // A locked library leaves nothing of itself in the page's memory.
  useEffect(() => queryClient.removeQueries({ type: "inactive" }), []);
  if (isRecovering) return <Recover onBack={() => setRecovering(false)} />;

  const isOpening = app.library === "initializing" || unlock.isPending;
  const problem = unlock.error?.message ?? (app.hasPassphrase ? undefined : app.libraryProblem);
  const text = app.hasPassphrase
    ? "Enter your passphrase to open it."
    : "Its key is in the system keychain, which may ask for your permission.";
  return (
    <Sheet
      icon={LockKeyhole}
      title="Your library is locked"
      text={text}
      onSubmit={({ passphrase }) => unlock.mutate({ passphrase })}
    >
      {app.hasPassphrase && (
        <Field label="Passphrase">
          <Input data-first required type="password" name="passphrase" autoComplete="current-password" />
        </Field>
      )}
      <Problem text={problem} />
      <Button type="submit" tone="primary" className="large" busy={isOpening}>
        Unlock
      </Button>
      {problem?.includes("parrotscribe doctor") && (
        <Button className="large" onClick={askToRepair}>
          Repair the library…
        </Button>
      )}
      <Button tone="quiet" onClick={() => setRecovering(true)}>
        Use the recovery code
      </Button>
    </Sheet>
  );
}

import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { useAction } from "../connection/queries.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field, Input } from "../ui/fields.tsx";
import { counted, moment } from "../ui/format.ts";
import { toast } from "../ui/toasts.tsx";
import { RecoveryFields } from "./guard-fields.tsx";

/** Whether the dialog is open. It stands above every screen, because a restore closes and opens the library. */
export const useRestore = create(() => false);

export function Restore({ onClose }: { onClose(): void }): ReactNode {
  const inspect = useAction("inspect_backup", { inline: true });
  const restore = useAction("restore_backup", {
    inline: true,
    onDone({ sessionCount }) {
      toast(`Restored ${counted(sessionCount, "session")}`);
      onClose();
    },
  });
  if (!inspect.isSuccess) {
    return (
      <FormDialog
        key="path"
        title="Restore a backup"
        verb="Continue"
        action={inspect}
        onClose={onClose}
        onSubmit={({ path }) => inspect.mutate({ path })}
      >
        <Field label="The backup file’s full path">
          <Input data-first required name="path" />
        </Field>
      </FormDialog>
    );
  }
  const { createdAt, opensWith, replacesLibrary } = inspect.data;
  return (
    <FormDialog
      title="Restore this backup?"
      verb={replacesLibrary ? "Replace the library" : "Restore"}
      danger={replacesLibrary}
      action={restore}
      onClose={onClose}
      onSubmit={({ passphrase, recoveryCode }) =>
        restore.mutate({ ...inspect.variables, passphrase, recoveryCode, replace: replacesLibrary })
      }
    >
      <p className="muted">
        Made: {moment(createdAt)}.{" "}
        {replacesLibrary && "It replaces your library, and whatever is not in the backup is lost."}
      </p>
      {opensWith !== "nothing" && <BackupSecret needsCode={opensWith === "recovery_code"} />}
    </FormDialog>
  );
}

function BackupSecret({ needsCode }: { needsCode: boolean }): ReactNode {
  const [usesCode, setUsesCode] = useState(needsCode);
  if (usesCode) return <RecoveryFields />;
  return (
    <>
      <Field label="The backup’s passphrase">
        <Input data-first required type="password" name="passphrase" />
      </Field>
      <p>
        <button type="button" className="link" onClick={() => setUsesCode(true)}>
          Use the recovery code
        </button>
      </p>
    </>
  );
}

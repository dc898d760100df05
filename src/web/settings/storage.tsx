import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../connection/queries.ts";
import { exportItems } from "../session/exports.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field, Input } from "../ui/fields.tsx";
import { counted, size } from "../ui/format.ts";
import { Menu } from "../ui/menu.tsx";
import { Message, Problem, ProgressBar } from "../ui/states.tsx";
import { Doctor } from "./doctor.tsx";
import { Group, Row } from "./group.tsx";
import { useRestore } from "./restore.tsx";
import { Retention } from "./retention.tsx";

function Backup(): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const backUp = useAction("back_up", { inline: true, onDone: () => setAsking(false) });
  const made = backUp.data;
  const outcome = made && (
    <p className="remark" role="status">
      Saved {counted(made.sessionCount, "session")} ({size(made.sizeBytes)}) to <code>{made.path}</code>.{" "}
      <Message text={made.warning ?? ""} />
    </p>
  );
  const aside = backUp.isPending ? (
    <ProgressBar progress={backUp.progress} waiting="Backing up" />
  ) : (
    backUp.error && <Problem text={backUp.error.message} />
  );
  return (
    <>
      <Row
        label="Back up"
        hint="One encrypted file with everything. Your recovery code opens it on any computer."
        below={outcome || (!isAsking && aside)}
      >
        <Button busy={backUp.isPending} onClick={() => setAsking(true)}>
          Back up…
        </Button>
      </Row>
      {isAsking && (
        <FormDialog
          title="Back up the library"
          verb="Back up"
          action={backUp}
          onClose={() => setAsking(false)}
          onSubmit={({ path }) => backUp.mutate({ path: path.trim() || undefined })}
        >
          <Field label="Folder or file" hint="A full path, best on another disk.">
            <Input data-first name="path" placeholder="Your home folder" />
          </Field>
        </FormDialog>
      )}
    </>
  );
}

export function Storage(): ReactNode {
  return (
    <>
      <Retention />
      <Group title="Backup">
        <Backup />
        <Row label="Restore" hint="Replaces the library with a backup.">
          <Button onClick={() => useRestore.setState(true)}>Restore…</Button>
        </Row>
        <Row label="Export everything" hint="A zip with one file for each session. It is not encrypted.">
          <Menu items={exportItems({ hasAudio: true })}>
            <Button>
              Export <ChevronDown />
            </Button>
          </Menu>
        </Row>
      </Group>
      <Doctor />
    </>
  );
}

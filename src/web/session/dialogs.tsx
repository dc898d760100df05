import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import type { Segment } from "../../contract/fields.ts";
import { limits } from "../../contract/limits.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { languageChoices } from "../settings/languages.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { type Choice, Field, Input, Select, TextArea } from "../ui/fields.tsx";
import { toast } from "../ui/toasts.tsx";
import { type Session, useOpenSession, useView } from "./view.ts";

interface Props {
  session: Session;
  onClose(): void;
}

/** Takes a new name, a known person's, or that of another speaker here. */
function NameField({
  session,
  current,
  value,
  onChange,
}: {
  session: Session;
  current: string;
  value: string;
  onChange(name: string): void;
}): ReactNode {
  const people = useRead("list_speakers", {}).data?.speakers.map(({ name }) => name);
  const others = session.speakers.filter(({ name }) => name !== current);
  return (
    <>
      <Field label="Name">
        <Input
          data-first
          required
          maxLength={limits.nameChars}
          suggestions={people}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      {others.length > 0 && (
        <div className="field">
          <small>Or choose someone else in this session</small>
          <div className="actions">
            {others.map(({ name }) => (
              <Button key={name} className="pill" aria-pressed={name === value} onClick={() => onChange(name)}>
                <span className="clip">{name}</span>
              </Button>
            ))}
          </div>
        </div>
      )}
    </>
  );
}

function NameSpeaker({ session, speaker, onClose }: Props & { speaker: string }): ReactNode {
  const { sessionId } = session;
  const [name, setName] = useState("");
  const isMerge = name !== speaker && session.speakers.some((other) => other.name === name.trim());
  const naming = useAction("name_speaker", { inline: true, onDone: onClose });
  const merging = useAction("merge_speakers", { inline: true, onDone: onClose });
  return (
    <FormDialog
      title={`Who is ${speaker}?`}
      verb={isMerge ? "Merge" : "Save"}
      action={isMerge ? merging : naming}
      onClose={onClose}
      onSubmit={() =>
        isMerge ? merging.mutate({ sessionId, speaker, into: name }) : naming.mutate({ sessionId, speaker, name })
      }
    >
      <p className="muted">
        {isMerge
          ? `All of their lines go to ${name}.`
          : "The name goes on all of their lines, and a recorded voice is recognised in later meetings."}
      </p>
      <NameField session={session} current={speaker} value={name} onChange={setName} />
    </FormDialog>
  );
}

function Reassign({ session, line, onClose }: Props & { line: Segment }): ReactNode {
  const [speaker, setSpeaker] = useState("");
  const action = useAction("reassign_segment", { inline: true, onDone: onClose });
  return (
    <FormDialog
      title="Who said this line?"
      verb="Save"
      action={action}
      onClose={onClose}
      onSubmit={() => action.mutate({ sessionId: session.sessionId, segment: line.segment, speaker })}
    >
      <blockquote dir="auto">{line.text}</blockquote>
      <NameField session={session} current={line.speaker} value={speaker} onChange={setSpeaker} />
    </FormDialog>
  );
}

function NoteAtLine({ session, line, onClose }: Props & { line: Segment }): ReactNode {
  const action = useAction("add_comment", { inline: true, onDone: onClose });
  return (
    <FormDialog
      title="Add a note"
      verb="Save"
      action={action}
      onClose={onClose}
      onSubmit={({ text }) => action.mutate({ sessionId: session.sessionId, segment: line.segment, text })}
    >
      <blockquote dir="auto">{line.text}</blockquote>
      <TextArea data-first required name="text" aria-label="Note" dir="auto" maxLength={limits.commentChars} />
    </FormDialog>
  );
}

function TranscribeAgain({ session: { sessionId }, onClose }: Props): ReactNode {
  const models = useRead("list_models", {}).data?.models.map(({ name }): Choice => [name, name]) ?? [];
  const action = useAction("transcribe_again", { inline: true, onDone: () => toast("The new transcript is ready") });
  return (
    <FormDialog
      title="Transcribe again?"
      verb="Replace the transcript"
      danger
      action={action}
      onClose={onClose}
      onSubmit={({ model, language }) =>
        action.mutate({ sessionId, model: model || undefined, language: language || undefined }, { onSuccess: onClose })
      }
    >
      <p className="muted">
        A new transcript replaces this one, and your corrections to it are lost. Keep this tab open until it is done.
      </p>
      <Field label="Model">
        <Select name="model" choices={[["", "The one in use"], ...models]} />
      </Field>
      <Field label="Language">
        <Select name="language" choices={[["", "Detect it"], ...languageChoices]} />
      </Field>
    </FormDialog>
  );
}

export function SessionDialogs({ session }: { session: Session }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const dialog = useView((state) => state.dialog);
  const [, navigate] = useLocation();
  const onClose = (): void => view.setState({ dialog: undefined });
  const shared = { session, onClose };
  const deletion = { verb: "Delete", input: { sessionId }, onClose };
  switch (dialog?.kind) {
    case "name":
      return <NameSpeaker {...shared} speaker={dialog.speaker} />;
    case "reassign":
      return <Reassign {...shared} line={dialog.line} />;
    case "note":
      return <NoteAtLine {...shared} line={dialog.line} />;
    case "transcribe_again":
      return <TranscribeAgain {...shared} />;
    case "delete_audio":
      return (
        <Confirm {...deletion} title="Delete the audio?" operation="delete_audio">
          The transcript stays, but you can no longer play it or transcribe it again. This cannot be undone.
        </Confirm>
      );
    case "delete_session":
      return (
        <Confirm
          {...deletion}
          title="Delete this session?"
          operation="delete_session"
          onDone={() => navigate("/", { replace: true })}
        >
          The transcript, notes and audio of “<bdi>{session.title}</bdi>” are destroyed. This cannot be undone.
        </Confirm>
      );
    default:
      return null;
  }
}

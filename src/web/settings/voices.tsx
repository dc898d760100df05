import { Ellipsis, Pencil, UserRoundX, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "../../contract/limits.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { useStatus } from "../live/status.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Field, Input, Switch } from "../ui/fields.tsx";
import { counted, duration } from "../ui/format.ts";
import { Menu } from "../ui/menu.tsx";
import { Empty, Loaded, Message } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";
import { usePreferences } from "./preferences.ts";

function Rename({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const rename = useAction("rename_person", { inline: true, onDone: onClose });
  return (
    <FormDialog
      title={`Rename ${name}`}
      verb="Rename"
      action={rename}
      onClose={onClose}
      onSubmit={({ newName }) => rename.mutate({ name, newName })}
    >
      <Field label="Name" hint="It changes in every session. Another person’s name merges the two.">
        <Input data-first required name="newName" maxLength={limits.nameChars} defaultValue={name} />
      </Field>
    </FormDialog>
  );
}

export function Voices(): ReactNode {
  const { values, change } = usePreferences();
  const note = useStatus().data?.speakerNote;
  const [dialog, setDialog] = useState<{ kind: "rename" | "forget"; name: string }>();
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      <Group>
        <Row
          label="Tell voices apart"
          hint={<Message text={note ?? "Labels each speaker, and recognises the people whom you have named."} />}
        >
          <Switch
            label="Tell voices apart"
            on={values?.speakerLabels ?? false}
            onChange={(speakerLabels) => change({ speakerLabels })}
          />
        </Row>
      </Group>
      <Group title="People" note="Voiceprints stay in your encrypted library.">
        <Loaded query={useRead("list_speakers", {})}>
          {({ speakers }) =>
            speakers.length === 0 ? (
              <Empty
                icon={UsersRound}
                title="Nobody is named yet"
                text="Choose a speaker’s label in any transcript to name them."
              />
            ) : (
              speakers.map(({ name, sessionCount, talkSeconds, hasVoiceprint }) => (
                <Row
                  key={name}
                  label={
                    <>
                      {name} {hasVoiceprint && <span className="badge good">Voice known</span>}
                    </>
                  }
                  hint={`${counted(sessionCount, "session")} · ${duration(talkSeconds)}`}
                >
                  <Menu
                    items={[
                      { label: "Rename or merge…", icon: Pencil, run: () => setDialog({ kind: "rename", name }) },
                      {
                        label: "Forget…",
                        icon: UserRoundX,
                        danger: true,
                        run: () => setDialog({ kind: "forget", name }),
                      },
                    ]}
                  >
                    <IconButton label={`Actions for ${name}`} icon={Ellipsis} />
                  </Menu>
                </Row>
              ))
            )
          }
        </Loaded>
      </Group>
      {dialog?.kind === "rename" && <Rename name={dialog.name} onClose={onClose} />}
      {dialog?.kind === "forget" && (
        <Confirm
          title={`Forget ${dialog.name}?`}
          verb="Forget"
          operation="forget_speaker"
          input={{ name: dialog.name }}
          onClose={onClose}
        >
          Their voiceprint is destroyed, and their name comes off every label. What they said stays.
        </Confirm>
      )}
    </>
  );
}

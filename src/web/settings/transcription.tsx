import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { OutputOf } from "../../contract/operations.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Chips, type Choice, including, Select, Switch } from "../ui/fields.tsx";
import { size } from "../ui/format.ts";
import { Loaded, Message, Problem, ProgressBar } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";
import { languageChoices, languageCode, languageName } from "./languages.ts";
import { usePreferences } from "./preferences.ts";

type Model = OutputOf<"list_models">["models"][number];

function ModelRow({
  model: { name, description, downloadBytes, downloaded },
  isInUse,
}: {
  model: Model;
  isInUse: boolean;
}): ReactNode {
  const { change } = usePreferences();
  // A model becomes the setting only once it has proved itself.
  const prepare = useAction("prepare_model", { inline: true, onDone: () => isInUse || change({ model: name }) });
  const remove = useAction("remove_model");
  return (
    <Row
      label={
        <>
          {name} {isInUse && <span className="badge good">In use</span>}
        </>
      }
      hint={`${description.replace(/\.$/, "")} · ${size(downloadBytes)}`}
      below={
        prepare.isPending ? (
          <ProgressBar progress={prepare.progress} waiting="Preparing" />
        ) : (
          prepare.error && <Problem text={prepare.error.message} />
        )
      }
    >
      {downloaded && !isInUse && (
        <IconButton
          label={`Remove ${name} from this computer`}
          icon={Trash2}
          onClick={() => remove.mutate({ model: name })}
        />
      )}
      {!(downloaded && isInUse) && (
        <Button
          aria-label={`${isInUse ? "Download" : "Use"} ${name}`}
          busy={prepare.isPending}
          onClick={() => prepare.mutate({ model: name })}
        >
          {isInUse ? "Download" : "Use"}
        </Button>
      )}
    </Row>
  );
}

const idleTimes = ["1", "5", "30", "120"].map((minutes): Choice => [minutes, `After ${minutes} min`]);

function Models(): ReactNode {
  const { values, change } = usePreferences();
  const idleMinutes = String(values?.modelIdleMinutes ?? idleTimes[0][0]);
  const isOverridden = useRead("get_app", {}).data?.modelForThisRun;
  const remark = isOverridden
    ? "`PARROTSCRIBE_MODEL` sets the model for now. Your choice counts once parrotscribe restarts without it."
    : "It runs on this computer, and is downloaded when you first use it.";
  return (
    <Group title="Speech model" note={<Message text={remark} />}>
      <Loaded query={useRead("list_models", {})}>
        {({ model: inUse, note, problem, models }) => (
          <>
            <Row
              label="Choose automatically"
              hint={<Message text={note ?? "Uses the best model for your languages."} />}
              below={problem && <Problem text={problem} />}
            >
              <Switch
                label="Choose automatically"
                on={values?.model === "auto"}
                onChange={(on) => change({ model: on ? "auto" : inUse })}
              />
            </Row>
            {!models.some(({ name }) => name === inUse) && (
              <Row
                label={
                  <>
                    {inUse} <span className="badge good">In use</span>
                  </>
                }
              />
            )}
            {models.map((model) => (
              <ModelRow key={model.name} model={model} isInUse={model.name === inUse} />
            ))}
          </>
        )}
      </Loaded>
      <Row label="Free its memory" hint="It loads again when it is needed.">
        <Select
          aria-label="Free the model’s memory"
          value={idleMinutes}
          choices={including(idleTimes, idleMinutes, `After ${idleMinutes} min`)}
          onChange={(chosen) => change({ modelIdleMinutes: Number(chosen) })}
        />
      </Row>
      <Row label="Use the GPU" hint="Faster, where the model and the computer support it.">
        <Switch label="Use the GPU" on={values?.gpu ?? false} onChange={(gpu) => change({ gpu })} />
      </Row>
    </Group>
  );
}

function LanguagesRow(): ReactNode {
  const { values, change } = usePreferences();
  return (
    <Row
      label="Languages"
      hint="Those spoken in your meetings. With none chosen, any is detected."
      below={
        values && (
          <div className="input">
            <Chips
              label="Add a language"
              values={values.languages.map(languageName)}
              suggestions={languageChoices.map(([, name]) => name)}
              onChange={(names) =>
                change({ languages: [...new Set(names.map((name) => languageCode(name, values.languages)))] })
              }
            />
          </div>
        )
      }
    />
  );
}

function VocabularyRow(): ReactNode {
  const stored = useRead("get_vocabulary", {}).data;
  const save = useAction("set_vocabulary");
  const terms = (save.isPending ? save.variables : stored)?.terms;
  return (
    <Row
      label="Vocabulary"
      hint="Names and terms, spelt as they should appear."
      below={
        terms && (
          <div className="input">
            <Chips label="Add a term" values={terms} onChange={(changed) => save.mutate({ terms: changed })} />
          </div>
        )
      }
    />
  );
}

export function Transcription(): ReactNode {
  return (
    <>
      <Group>
        <LanguagesRow />
        <VocabularyRow />
      </Group>
      <Models />
    </>
  );
}

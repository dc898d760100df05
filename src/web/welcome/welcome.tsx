import { AudioLines, Bot, Cpu, KeyRound, ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import type { OutputOf } from "../../contract/operations.ts";
import { type Action, useAction } from "../connection/queries.ts";
import { Group, Row } from "../settings/group.tsx";
import { GuardFields, RecoveryCode } from "../settings/guard-fields.tsx";
import { Hosts } from "../settings/hosts.tsx";
import { useRestore } from "../settings/restore.tsx";
import { SourceTest } from "../settings/source-test.tsx";
import { Button } from "../ui/button.tsx";
import { Message, Problem, ProgressBar } from "../ui/states.tsx";
import { Sheet } from "./sheet.tsx";

const Next = ({ children = "Continue" }: { children?: string }): ReactNode => (
  <Button type="submit" tone="primary" className="large">
    {children}
  </Button>
);

function Encrypt({ setUp }: { setUp: Action<"set_up_library"> }): ReactNode {
  return (
    <Sheet
      step={1}
      icon={ShieldCheck}
      title="Welcome to parrotscribe"
      text="Your meetings are transcribed on this computer and stored encrypted. First, choose what unlocks them."
      onSubmit={({ passphrase }) => setUp.mutate({ passphrase })}
    >
      <GuardFields />
      <Problem text={setUp.error?.message} />
      <Button type="submit" tone="primary" className="large" busy={setUp.isPending}>
        Create the library
      </Button>
      <Button tone="quiet" onClick={() => useRestore.setState(true)}>
        Restore a backup
      </Button>
    </Sheet>
  );
}

function SaveCode({ code, onNext }: { code: string; onNext(): void }): ReactNode {
  useEffect(() => {
    const stay = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", stay);
    return () => removeEventListener("beforeunload", stay);
  }, []);
  return (
    <Sheet
      step={2}
      icon={KeyRound}
      title="Save your recovery code"
      text="It is the only way in if you lose your passphrase or keychain, and it is shown only once. Keep it away from this computer."
      onSubmit={onNext}
    >
      <RecoveryCode code={code} />
      <label className="check">
        <input type="checkbox" required />I have saved it somewhere safe
      </label>
      <Next />
    </Sheet>
  );
}

function ModelDownload({ prepare }: { prepare: Action<"prepare_model"> }): ReactNode {
  const { data, error, progress } = prepare;
  if (data) {
    return (
      <Row label={data.model} hint={<Message text={data.note ?? "Downloaded and tested."} />}>
        <span className="badge good" role="status">
          Ready
        </span>
      </Row>
    );
  }
  if (!error) return <Row below={<ProgressBar progress={progress} waiting="Preparing" />} />;
  return (
    <Row label="The model is not ready" below={<Problem text={error.message} />}>
      <Button onClick={() => prepare.mutate({})}>Try again</Button>
    </Row>
  );
}

/** The steps that need an open library. They can be visited again at any time. */
function Checks(): ReactNode {
  const [step, setStep] = useState(3);
  const [, navigate] = useLocation();
  const prepare = useAction("prepare_model", { inline: true });
  const { mutate } = prepare;
  useEffect(() => mutate({}), [mutate]);
  const place = { step, onSubmit: () => setStep(step + 1) };

  if (step === 3) {
    return (
      <Sheet
        key={step}
        {...place}
        icon={Cpu}
        title="Get the speech model"
        text="It is downloaded once. After that, transcription needs no network."
        body={
          <Group>
            <ModelDownload prepare={prepare} />
          </Group>
        }
      >
        <Next>{prepare.isPending ? "Continue while it downloads" : "Continue"}</Next>
      </Sheet>
    );
  }
  if (step === 4) {
    return (
      <Sheet
        key={step}
        {...place}
        icon={AudioLines}
        title="Test your audio"
        text="parrotscribe records both sides of a call, with no bot in the meeting. Your system may ask for permission."
        body={<SourceTest />}
      >
        <Next />
      </Sheet>
    );
  }
  return (
    <Sheet
      key={step}
      step={step}
      onSubmit={() => navigate("/", { replace: true })}
      icon={Bot}
      title="Connect an AI app"
      text="This is optional, and you can change it later in Settings."
      body={<Hosts />}
    >
      <Next>Open the library</Next>
    </Sheet>
  );
}

export function Welcome({ app }: { app: OutputOf<"get_app"> }): ReactNode {
  const [code, setCode] = useState<string>();
  const setUp = useAction("set_up_library", { inline: true, onDone: ({ recoveryCode }) => setCode(recoveryCode) });
  if (code) return <SaveCode code={code} onNext={() => setCode(undefined)} />;
  return app.library === "ready" && !setUp.isPending ? <Checks /> : <Encrypt setUp={setUp} />;
}

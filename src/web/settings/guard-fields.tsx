import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "../../contract/limits.ts";
import { useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Choices } from "../ui/choices.tsx";
import { Field, Input } from "../ui/fields.tsx";
import { downloadText } from "../ui/hand-over.ts";
import { Secret } from "../ui/secret.tsx";
import { Skeleton } from "../ui/states.tsx";

const guards = {
  keychain: { label: "System keychain", hint: "Unlocks by itself when you are logged in." },
  passphrase: { label: "Passphrase", hint: "You type it each time parrotscribe starts." },
};

function NewPassphrase(): ReactNode {
  const [typed, setTyped] = useState({ first: "", again: "" });
  const mismatch = typed.first === typed.again ? "" : "The two passphrases differ.";
  return (
    <>
      <Field
        label="New passphrase"
        hint={`At least ${limits.leastPassphraseChars} characters. A few unrelated words work well.`}
      >
        <Input
          data-first
          required
          type="password"
          name="passphrase"
          autoComplete="new-password"
          minLength={limits.leastPassphraseChars}
          onChange={(event) => setTyped({ ...typed, first: event.target.value })}
        />
      </Field>
      <Field label="Repeat it">
        <Input
          required
          type="password"
          autoComplete="new-password"
          ref={(input) => input?.setCustomValidity(mismatch)}
          onChange={(event) => setTyped({ ...typed, again: event.target.value })}
        />
      </Field>
    </>
  );
}

/** Asks what should guard the library's key. The form has a `passphrase` field unless that is the keychain. */
export function GuardFields({ preferred = "keychain" }: { preferred?: keyof typeof guards }): ReactNode {
  const keychain = useRead("check_keychain", {});
  const [guard, setGuard] = useState(preferred);
  // A form without a passphrase field means the keychain, so only one that prefers that may wait without it.
  if (keychain.isPending && guard === "keychain") return <Skeleton />;
  const hasChoice = keychain.data?.available;
  return (
    <>
      {hasChoice && (
        <Choices<keyof typeof guards> label="Protect the key with" options={guards} value={guard} onChange={setGuard} />
      )}
      {(guard === "passphrase" || !hasChoice) && <NewPassphrase />}
    </>
  );
}

export function RecoveryFields(): ReactNode {
  return (
    <>
      <Field label="Recovery code">
        <Input data-first required name="recoveryCode" placeholder="XXXX-XXXX-XXXX-…" />
      </Field>
      <GuardFields />
    </>
  );
}

export function RecoveryCode({ code }: { code: string }): ReactNode {
  const save = (): void => downloadText(`parrotscribe recovery code\n\n${code}\n`, "parrotscribe-recovery-code.txt");
  return (
    <Secret text={code}>
      <Button icon={Download} onClick={save}>
        Save as a file
      </Button>
    </Secret>
  );
}

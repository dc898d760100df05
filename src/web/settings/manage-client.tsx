import { type ReactNode, useState } from "react";
import type { Client, Level, Scope } from "../../contract/access.ts";
import type { HostId } from "../../contract/hosts.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Check, Choices } from "../ui/choices.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Chips, Field, Input } from "../ui/fields.tsx";
import { moment } from "../ui/format.ts";
import { toast } from "../ui/toasts.tsx";

const levels: Record<Level, { label: string; hint: string }> = {
  disabled: { label: "Disabled", hint: "Can do nothing." },
  simple: { label: "Simple", hint: "Reads, records and edits. Cannot delete." },
  enabled: { label: "Enabled", hint: "The same, and deletes when you approve." },
  trusted: { label: "Trusted", hint: "Deletes without asking." },
};

const lastUse = ({ lastUsedAt }: Client): string => (lastUsedAt ? `Last used: ${moment(lastUsedAt)}` : "Not used yet");

export function termsInShort(client: Client): string {
  const { liveOnly, tags, since } = client.scope;
  const limits = [
    liveOnly && "Live recording only",
    tags && `Tagged ${tags.join(" or ")}`,
    since && `Since ${since.slice(0, 10)}`,
  ];
  return [levels[client.level].label, ...limits, lastUse(client)].filter(Boolean).join(" · ");
}

function ScopeFields({ scope, onChange }: { scope: Scope; onChange(scope: Scope): void }): ReactNode {
  const known = useRead("list_tags", {}).data?.tags.map(({ tag }) => tag);
  return (
    <>
      <div className="pair">
        <div className="field">
          <span className="field-label">Only sessions tagged</span>
          <div className="input">
            <Chips
              label="Add a tag"
              values={scope.tags ?? []}
              suggestions={known}
              onChange={(tags) => onChange({ ...scope, tags: tags.length > 0 ? tags : undefined })}
            />
          </div>
        </div>
        <Field label="Only sessions since">
          <Input
            type="date"
            max="9999-12-31"
            value={scope.since?.slice(0, 10) ?? ""}
            onChange={(event) => onChange({ ...scope, since: event.target.value || undefined })}
          />
        </Field>
      </div>
      <Check
        label="Only the live recording"
        checked={scope.liveOnly ?? false}
        onChange={(on) => onChange({ ...scope, liveOnly: on || undefined })}
      />
    </>
  );
}

export function ManageClient({ client, host, onClose }: { client: Client; host?: HostId; onClose(): void }): ReactNode {
  const { id, name, level, scope, rateLimited, bulkGuarded } = client;
  const [terms, setTerms] = useState({ level, scope, rateLimited, bulkGuarded });
  const change = (part: Partial<typeof terms>): void => setTerms({ ...terms, ...part });
  const update = useAction("update_client", { inline: true, onDone: onClose });
  const [isEnding, setEnding] = useState(false);
  const verb = host ? "Disconnect" : "Revoke";

  if (isEnding) {
    const question = { title: `${verb} ${name}?`, verb, onClose, children: "It loses access at once." };
    return host ? (
      <Confirm
        {...question}
        operation="disconnect_host"
        input={{ host }}
        onDone={({ notes }) => notes.length > 0 && toast(notes.join(" "))}
      />
    ) : (
      <Confirm {...question} operation="revoke_client" input={{ id }} />
    );
  }
  return (
    <FormDialog
      title={name}
      verb="Save"
      action={update}
      onClose={onClose}
      onSubmit={() => update.mutate({ id, ...terms })}
      extra={
        <Button className="aside ending" onClick={() => setEnding(true)}>
          {verb}
        </Button>
      }
    >
      <small className="subtitle">{lastUse(client)}</small>
      <Choices
        label="Access level"
        options={levels}
        value={terms.level}
        onChange={(chosen) => change({ level: chosen })}
      />
      <ScopeFields scope={terms.scope} onChange={(changed) => change({ scope: changed })} />
      <Check
        label="Limit how often it may call"
        checked={terms.rateLimited}
        onChange={(on) => change({ rateLimited: on })}
      />
      <Check
        label="Stop it from reading the library in bulk"
        checked={terms.bulkGuarded}
        onChange={(on) => change({ bulkGuarded: on })}
      />
    </FormDialog>
  );
}

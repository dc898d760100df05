import { Braces, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { limits } from "../../contract/limits.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Field, Input, isEnter, Switch } from "../ui/fields.tsx";
import { CopyButton, Secret } from "../ui/secret.tsx";
import { Problem } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";
import { ManageClient, termsInShort } from "./manage-client.tsx";

const SUGGESTED_HTTP_PORT = 7727;

function TokenShownOnce({ token, onClose }: { token: string; onClose(): void }): ReactNode {
  const config = useRead("get_client_config", { token }).data;
  return (
    <Dialog title="Copy the token now" onClose={onClose}>
      <div className="stack">
        <p className="muted">
          It is shown only once. Give it to the client as <code>PARROTSCRIBE_MCP_TOKEN</code>, or paste the whole
          configuration.
        </p>
        <Secret text={token}>
          {config && (
            <CopyButton
              icon={Braces}
              label="Copy the configuration"
              text={JSON.stringify({ mcpServers: config.mcpServers }, null, 2)}
            />
          )}
        </Secret>
        {config?.enabled === false && <p className="remark">It works once “Allow AI apps” is on.</p>}
        <footer>
          <Button tone="primary" onClick={onClose}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}

function NewToken({ onClose }: { onClose(): void }): ReactNode {
  const add = useAction("add_client", { inline: true });
  if (add.data) return <TokenShownOnce token={add.data.token} onClose={onClose} />;
  return (
    <FormDialog
      title="New token"
      verb="Create"
      action={add}
      onClose={onClose}
      onSubmit={({ name }) => add.mutate({ name })}
    >
      <Field label="Name" hint="Approvals and the activity list call the client by this name.">
        <Input data-first required name="name" maxLength={limits.nameChars} />
      </Field>
    </FormDialog>
  );
}

const reveal = (element: Element | null): void => void element?.scrollIntoView({ block: "nearest" });

function LoopbackHttp(): ReactNode {
  const settings = useRead("get_settings", {}).data;
  const url = useRead("get_mcp", {}).data?.httpUrl;
  const setMcp = useAction("set_mcp", { inline: true });
  const field = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  if (!settings) return null;
  const { mcpEnabled: enabled, mcpHttpPort: port } = settings;
  function listen(): void {
    const httpPort = field.current?.reportValidity() && field.current.valueAsNumber;
    if (httpPort && httpPort !== port) setMcp.mutate({ enabled, httpPort });
  }
  const purpose = enabled ? "It needs a token, and listens on 127.0.0.1 only." : "Turn on “Allow AI apps” first.";
  return (
    <Row
      label="Loopback HTTP"
      hint={url ? <code>{url}</code> : `For clients that cannot start a command. ${purpose}`}
      below={
        setMcp.error && (
          <div ref={reveal}>
            <Problem text={setMcp.error.message} />
          </div>
        )
      }
    >
      {/* It shows while HTTP is off too, because the suggested port may be taken. */}
      {enabled && (
        <Input
          ref={field}
          className="input port"
          type="number"
          aria-label="Port"
          required
          min={1}
          max={65_535}
          value={typed ?? (port || SUGGESTED_HTTP_PORT)}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={(event) => port > 0 && typed && event.currentTarget.validity.valid && listen()}
          onKeyDown={(event) => isEnter(event) && listen()}
        />
      )}
      <Switch
        label="Loopback HTTP"
        on={port > 0}
        disabled={!enabled}
        onChange={(on) => (on ? listen() : setMcp.mutate({ enabled, httpPort: 0 }))}
      />
    </Row>
  );
}

export function Advanced(): ReactNode {
  const manual = useRead("list_clients", {}).data?.clients.filter((client) => !client.host) ?? [];
  const [isAdding, setAdding] = useState(false);
  const [managedId, setManagedId] = useState<string>();
  const managed = manual.find(({ id }) => id === managedId);
  return (
    <>
      <Group>
        <LoopbackHttp />
        <Row label="Tokens" hint="For any other MCP client.">
          <Button icon={Plus} onClick={() => setAdding(true)}>
            New token
          </Button>
        </Row>
        {manual.map((client) => (
          <Row key={client.id} label={client.name} hint={termsInShort(client)}>
            <Button aria-label={`Manage ${client.name}`} onClick={() => setManagedId(client.id)}>
              Manage
            </Button>
          </Row>
        ))}
      </Group>
      {isAdding && <NewToken onClose={() => setAdding(false)} />}
      {managed && <ManageClient client={managed} onClose={() => setManagedId(undefined)} />}
    </>
  );
}

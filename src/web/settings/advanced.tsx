import { Braces, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "../../contract/limits.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Dialog, FormDialog } from "../ui/dialog.tsx";
import { Field, Input, isEnter, Switch } from "../ui/fields.tsx";
import { CopyButton, Secret } from "../ui/secret.tsx";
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

function LoopbackHttp(): ReactNode {
  const settings = useRead("get_settings", {}).data;
  const url = useRead("get_mcp", {}).data?.httpUrl;
  const setMcp = useAction("set_mcp");
  if (!settings) return null;
  const port = settings.mcpHttpPort;
  const setPort = (httpPort: number): unknown =>
    httpPort !== port && setMcp.mutate({ enabled: settings.mcpEnabled, httpPort });
  const takePort = (input: HTMLInputElement): unknown => input.reportValidity() && setPort(input.valueAsNumber);
  const address = url ? <code>{url}</code> : "It listens once “Allow AI apps” is on.";
  return (
    <Row
      label="Loopback HTTP"
      hint={
        port > 0 ? address : "For clients that cannot start a command. It needs a token, and listens on 127.0.0.1 only."
      }
    >
      {port > 0 && (
        <Input
          key={port}
          className="input port"
          type="number"
          aria-label="Port"
          required
          min={1}
          max={65_535}
          defaultValue={port}
          onBlur={(event) => takePort(event.currentTarget)}
          onKeyDown={(event) => isEnter(event) && takePort(event.currentTarget)}
        />
      )}
      <Switch label="Loopback HTTP" on={port > 0} onChange={(on) => setPort(on ? SUGGESTED_HTTP_PORT : 0)} />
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

import { type ReactNode, useState } from "react";
import type { Client } from "../../contract/access.ts";
import type { OutputOf } from "../../contract/operations.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Switch } from "../ui/fields.tsx";
import { Loaded, Message, Problem } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";
import { ManageClient, termsInShort } from "./manage-client.tsx";

type Host = OutputOf<"list_hosts">["hosts"][number];

function HostRow({ host: { host, name, installed }, client }: { host: Host; client: Client | undefined }): ReactNode {
  const connect = useAction("connect_host", { inline: true });
  const [isManaging, setManaging] = useState(false);
  const notes = client && connect.data?.notes.join("\n");
  return (
    <>
      <Row
        label={
          <>
            {name}
            {client && <span className="badge good">{client.listening ? "Listening" : "Connected"}</span>}
          </>
        }
        hint={client ? termsInShort(client) : !installed && "Not found on this computer"}
        below={
          connect.error ? (
            <Problem text={connect.error.message} />
          ) : (
            notes && (
              <p className="remark" role="status">
                <Message text={notes} />
              </p>
            )
          )
        }
      >
        <Button
          aria-label={`${client ? "Manage" : "Connect"} ${name}`}
          busy={connect.isPending}
          onClick={() => (client ? setManaging(true) : connect.mutate({ host }))}
        >
          {client ? "Manage" : "Connect"}
        </Button>
      </Row>
      {isManaging && client && <ManageClient client={client} host={host} onClose={() => setManaging(false)} />}
    </>
  );
}

function HostRows({ hosts }: { hosts: Host[] }): ReactNode {
  const clients = useRead("list_clients", {}).data?.clients;
  // Installed apps come first, as they were at the start: connecting one must not move it from under the pointer.
  const [installed] = useState(() => hosts.filter((one) => one.installed).map((one) => one.host));
  const rank = ({ host }: Host): number => (installed.includes(host) ? 0 : 1);
  return hosts
    .toSorted((one, other) => rank(one) - rank(other))
    .map((host) => <HostRow key={host.host} host={host} client={clients?.find(({ id }) => id === host.clientId)} />);
}

export function Hosts(): ReactNode {
  const mcp = useRead("get_mcp", {}).data;
  const setMcp = useAction("set_mcp");
  const hosts = useRead("list_hosts", {});
  const isOn = (setMcp.isPending ? setMcp.variables.enabled : mcp?.enabled) ?? false;
  return (
    <>
      <Group>
        <Row
          label="Allow AI apps"
          hint="Connected apps can follow recordings and read your library, and may send what they read to their provider. Private sessions stay hidden."
          below={mcp?.problem && <Problem text={mcp.problem} />}
        >
          <Switch label="Allow AI apps" on={isOn} onChange={(enabled) => setMcp.mutate({ enabled })} />
        </Row>
      </Group>
      <Group title="Apps">
        <Loaded query={hosts}>{(found) => <HostRows hosts={found.hosts} />}</Loaded>
      </Group>
    </>
  );
}

import { existsSync } from "node:fs";
import { levels } from "../access/levels.ts";
import type { hostOperations } from "../contract/operations/hosts.ts";
import type { InputOf, OutputOf } from "../contract/operations.ts";
import { listProfiles, recordSessionBus } from "../hosts/credentials.ts";
import { shimLaunch } from "../hosts/launch.ts";
import { findSession } from "../library/sessions.ts";
import { latestRecording } from "../recording/live-feed.ts";
import type { Handlers } from "./context.ts";

export interface McpControl {
  readonly status: OutputOf<"get_mcp">;
  start(): Promise<void>;
  set(change: InputOf<"set_mcp">): Promise<void>;
  close(): Promise<void>;
}

// It brings two parsers, which most runs of the app never need.
const connections = (): Promise<typeof import("./host-connections.ts")> => import("./host-connections.ts");

export const hostHandlers: Handlers<typeof hostOperations> = {
  get_mcp: ({ app }) => app.mcp.status,
  set_mcp: async ({ app }, change) => {
    await app.mcp.set(change);
    return app.mcp.status;
  },
  get_client_view: ({ app, library: { store } }, { clientId, sessionIds }) => {
    const client = app.access.clients.find(clientId);
    if (!client || levels[client.level].read !== "allow") return { mayRead: false, sessions: [] };
    const visible = sessionIds.flatMap((id) => findSession(store, client.scope, id) ?? []);
    const latestKey = latestRecording(store, client.scope)?.key;
    const sessions = visible.map(({ key, id, title, epoch, segmentCount, state }) => ({
      sessionId: id,
      title,
      liveMark: key === latestKey ? `${epoch} ${segmentCount} ${state}` : undefined,
    }));
    return { mayRead: true, sessions };
  },
  get_client_config: ({ app }, { token }) => ({
    mcpServers: { parrotscribe: shimLaunch(app.home, { token }) },
    ...app.mcp.status,
  }),
  list_hosts: async ({ app }, { env }) => ({ hosts: (await connections()).listHosts(app, env) }),
  connect_host: async ({ app }, request) => (await connections()).connectHost(app, request),
  disconnect_host: async ({ app }, { host, env }) => (await connections()).disconnectHost(app, host, env),
  refresh_hosts: async ({ app }) => {
    const profiles = listProfiles(app.home);
    if (profiles.length > 0) recordSessionBus(app.home);
    const broken = profiles.filter(({ programs }) => !programs.every((program) => existsSync(program)));
    for (const profile of broken) (await connections()).mendEntry(app, profile);
    return {};
  },
};

import { z } from "zod";
import { clientTerms } from "../access.ts";
import { nothing } from "../fields.ts";
import { hostIds, hostVariables } from "../hosts.ts";
import { operation } from "../operation.ts";

const host = z.enum(hostIds);
const listeners = z.object({ enabled: z.boolean(), httpUrl: z.string().optional(), problem: z.string().optional() });
const launch = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()).optional(),
});

export type Launch = z.infer<typeof launch>;

const env = z.partialRecord(z.enum(hostVariables), z.string()).optional();

export const hostOperations = {
  get_mcp: operation({ class: "read", input: nothing, output: listeners }),
  /** An `httpPort` of 0 turns HTTP off. */
  set_mcp: operation({
    class: "mutate",
    input: z.strictObject({ enabled: z.boolean(), httpPort: z.int().min(0).max(65_535).optional() }),
    output: listeners,
  }),
  /** Which of these sessions a client may see. It decides who is told of a change. */
  get_client_view: operation({
    class: "read",
    input: z.strictObject({ clientId: z.string(), sessionIds: z.array(z.string()) }),
    output: z.object({
      mayRead: z.boolean(),
      /** Only the latest recording has a `liveMark`, which changes whenever its live transcript does. */
      sessions: z.array(z.object({ sessionId: z.string(), title: z.string(), liveMark: z.string().optional() })),
    }),
  }),
  /** How any other host starts the shim with this token, and the HTTP address when that is on. */
  get_client_config: operation({
    class: "read",
    input: z.strictObject({ token: z.string() }),
    output: z.object({ mcpServers: z.object({ parrotscribe: launch }), ...listeners.shape }),
  }),
  list_hosts: operation({
    class: "read",
    input: z.strictObject({ env }),
    output: z.object({
      hosts: z.array(z.object({ host, name: z.string(), installed: z.boolean(), clientId: z.string().optional() })),
    }),
  }),
  /** Turns MCP on. `configFile` is absolute, and takes the place of the host's usual file. */
  connect_host: operation({
    class: "mutate",
    input: clientTerms.partial().extend({ host, env, configFile: z.string().min(1).optional() }),
    output: z.object({ clientId: z.string(), configFile: z.string(), notes: z.array(z.string()) }),
  }),
  disconnect_host: operation({
    class: "destroy",
    input: z.strictObject({ host, env }),
    output: z.object({ wasConnected: z.boolean(), notes: z.array(z.string()) }),
  }),
  /** Runs at each start, and mends entries that an upgrade has broken. */
  refresh_hosts: operation({ class: "mutate", input: nothing, output: nothing }),
};

import { z } from "zod";
import { clientTerms } from "../access.ts";
import { nothing } from "../fields.ts";
import { operation } from "../operation.ts";

const host = z.enum(["claude-desktop", "chatgpt", "cursor", "claude-code", "codex", "vscode", "gemini"]);
const listeners = z.object({ enabled: z.boolean(), httpUrl: z.string().optional(), problem: z.string().optional() });

export const hostOperations = {
  get_mcp: operation({ class: "read", input: nothing, output: listeners }),
  /** An `httpPort` of 0 turns HTTP off. */
  set_mcp: operation({
    class: "mutate",
    input: z.strictObject({ enabled: z.boolean(), httpPort: z.int().min(0).max(65_535).optional() }),
    output: listeners,
  }),
  list_hosts: operation({
    class: "read",
    input: nothing,
    output: z.object({
      hosts: z.array(z.object({ host, name: z.string(), installed: z.boolean(), clientId: z.string().optional() })),
    }),
  }),
  connect_host: operation({
    class: "mutate",
    input: clientTerms.partial().extend({ host }),
    output: z.object({ clientId: z.string(), configFile: z.string(), notes: z.array(z.string()) }),
  }),
  disconnect_host: operation({ class: "destroy", input: z.strictObject({ host }), output: nothing }),
};

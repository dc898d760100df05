import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/server";
import type { Catalogue } from "../contract/mcp/catalogue.ts";
import { instructions } from "../contract/mcp/workflows.ts";
import { version } from "../platform/installation.ts";
import { fixedResources, resourceTemplates } from "./resource-names.ts";
import { listTools } from "./tools.ts";

export const catalogue: Catalogue = {
  serverInfo: { name: "parrotscribe", version },
  // Some clients set a log level without looking whether the server logs. It is accepted, and nothing is sent.
  capabilities: {
    logging: {},
    completions: {},
    tools: {},
    prompts: {},
    resources: { subscribe: true, listChanged: true },
  },
  instructions,
  legacyVersions: SUPPORTED_PROTOCOL_VERSIONS,
  modernVersions: ["2026-07-28"],
  tools: listTools(),
  resources: fixedResources,
  resourceTemplates,
};

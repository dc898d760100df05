import type {
  Implementation,
  Resource,
  ResourceTemplateType,
  ServerCapabilities,
  Tool,
} from "@modelcontextprotocol/server";

/** What the server offers. The build copies it into the shim, which shows the same while the app is down. */
export interface Catalogue {
  serverInfo: Implementation;
  capabilities: ServerCapabilities;
  instructions: string;
  /** Newest first. */
  legacyVersions: string[];
  modernVersions: string[];
  tools: Tool[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
}

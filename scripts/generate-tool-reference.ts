import type { Tool } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { workflows } from "../src/contract/mcp/workflows.ts";
import type { OperationClass } from "../src/contract/operation.ts";
import { type OperationName, operations } from "../src/contract/operations.ts";
import { catalogue } from "../src/mcp/catalogue.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const classNames: Record<OperationClass, string> = {
  status: "Status",
  read: "Reading",
  mutate: "Mutating",
  destroy: "Destructive",
};

function table(heading: string[], rows: (string | undefined)[][]): string {
  const line = (cells: (string | undefined)[]): string =>
    `| ${cells.map((cell) => cell?.replaceAll("|", "\\|") ?? "").join(" | ")} |`;
  return [line(heading), `|${"---|".repeat(heading.length)}`, ...rows.map(line)].join("\n");
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(" | ");
  return schema.type === "array" ? `list of ${typeOf(schema.items as Schema)}` : `${schema.type}`;
}

function notesOn(schema: Schema, isRequired: boolean): string {
  const most = schema.maximum ?? (schema.maxLength && `${schema.maxLength} characters`) ?? schema.maxItems;
  const notes = [
    isRequired && "Required",
    schema.description,
    schema.default !== undefined && `Default \`${schema.default}\``,
    most !== undefined && `At most ${most}`,
  ];
  return notes.filter(Boolean).join(". ");
}

const fieldsOf = (schema: Schema): [string, Schema][] => Object.entries(schema.properties ?? {}) as [string, Schema][];

function resultRows(schema: Schema, prefix = ""): string[][] {
  return fieldsOf(schema).flatMap(([name, field]) => [
    [`\`${prefix}${name}\``, `${typeOf(field)}${schema.required?.includes(name) ? "" : ", optional"}`],
    ...resultRows((field.items as Schema) ?? field, `${prefix}${name}${field.items ? "[]" : ""}.`),
  ]);
}

const classOf = (tool: Tool): string => classNames[operations[tool.name as OperationName].class];

function section(tool: Tool): string {
  const input = tool.inputSchema as Schema;
  const args = fieldsOf(input).map(([name, field]) => [
    `\`${name}\``,
    typeOf(field),
    notesOn(field, input.required?.includes(name) ?? false),
  ]);
  return [
    `### ${tool.name}`,
    tool.description,
    args.length > 0 ? table(["Argument", "Type", "Notes"], args) : "It takes no arguments.",
    table(["Result", "Type"], resultRows(tool.outputSchema as Schema)),
  ].join("\n\n");
}

export function toolReference(): string {
  const { tools, resources, resourceTemplates } = catalogue;
  const addresses = [...resources, ...resourceTemplates].map((resource) => [
    `\`${"uri" in resource ? resource.uri : resource.uriTemplate}\``,
    `${resource.title}. ${resource.description}`,
  ]);
  const parts = [
    "# MCP reference",
    "`npm run generate` writes this page from the declarations in `src/contract`. [AI apps](agents.md) explains results, errors and cursors, and [Security](security.md) says which level may call which class.",
    "## Tools",
    table(
      ["Tool", "Class", "Purpose"],
      tools.map((tool) => [`[\`${tool.name}\`](#${tool.name})`, classOf(tool), tool.title]),
    ),
    ...tools.map(section),
    "## Resources",
    table(["URI", "Holds"], addresses),
    "## Prompts",
    table(
      ["Prompt", "Optional argument", "Purpose"],
      workflows.map(({ name, argument, description }) => [
        `\`${name}\``,
        `\`${argument.name}\`: ${argument.description}`,
        description,
      ]),
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}

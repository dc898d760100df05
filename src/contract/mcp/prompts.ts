import type { GetPromptResult, Prompt } from "@modelcontextprotocol/server";
import { workflows } from "./workflows.ts";

export const prompts: Prompt[] = workflows.map(({ name, title, description, argument }) => ({
  name,
  title,
  description,
  arguments: [{ ...argument, required: false }],
}));

export const unknownPrompt = `There is no such prompt. Choose from: ${workflows.map(({ name }) => name).join(", ")}.`;

export function getPrompt(name: unknown, given: Record<string, string> | undefined): GetPromptResult | undefined {
  const workflow = workflows.find((candidate) => candidate.name === name);
  if (!workflow) return undefined;
  const wish = given?.[workflow.argument.name];
  const text = wish ? `${workflow.steps}\n\n## The user's ${workflow.argument.name}\n\n${wish}` : workflow.steps;
  return { description: workflow.description, messages: [{ role: "user", content: { type: "text", text } }] };
}

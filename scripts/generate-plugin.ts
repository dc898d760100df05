import { workflows } from "../src/contract/mcp/workflows.ts";
import { version } from "../src/platform/installation.ts";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The plugin declares no server: `connect` adds that with its credential, and a second would double every tool. */
export function pluginFiles(): Record<string, string> {
  const name = "parrotscribe";
  const description = "Listen to, recap and research your meetings. Run `parrotscribe connect` first.";
  const skills = workflows.map((workflow) => [
    `plugin/skills/${workflow.name}/SKILL.md`,
    `---\nname: ${workflow.name}\ndescription: ${JSON.stringify(workflow.description)}\n---\n\n# ${workflow.title}\n\n${workflow.steps}\n`,
  ]);
  return {
    ".claude-plugin/marketplace.json": json({
      name,
      owner: { name },
      plugins: [{ name, source: "./plugin", description }],
    }),
    "plugin/.claude-plugin/plugin.json": json({ name, version, description, license: "MIT" }),
    ...Object.fromEntries(skills),
  };
}

// Writes the files that derive from the declarations and the workflows. With --check, it only fails when one has drifted.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { installedPath } from "../src/platform/installation.ts";
import { pluginFiles } from "./generate-plugin.ts";
import { toolReference } from "./generate-tool-reference.ts";

const files = { "docs/tools.md": toolReference(), ...pluginFiles() };

for (const [name, content] of Object.entries(files)) {
  const path = installedPath(name);
  if (existsSync(path) && readFileSync(path, "utf8") === content) continue;
  if (process.argv.includes("--check")) {
    console.error(`${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

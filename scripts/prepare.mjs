// npm runs this after `npm install` in a checkout, and before it packs one. It is JavaScript because the tools that
// run TypeScript may not be installed yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const npm = (args) => execSync(`npm ${args}`, { stdio: "inherit" });

// For a global install from a git URL, npm leaves out the build tools, and by default links to a clone that it deletes.
if (!existsSync("node_modules/tsdown")) {
  if (process.env.npm_config_global === "true" && process.env.npm_config_install_links !== "true") {
    console.error("To install from a git URL, add a flag: npm install --global --install-links URL");
    process.exit(1);
  }
  npm("install --global=false --include=dev --ignore-scripts --no-audit --no-fund");
}
npm("run --silent build");

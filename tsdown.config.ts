import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { defineConfig, type UserConfig } from "tsdown";
import { tsImport } from "tsx/esm/api";

// Each NAME.entry.ts is a program or a thread of its own. It is bundled alone, so that it loads one file.
const entries = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".entry.ts"));

const { catalogue } = await tsImport("./src/mcp/catalogue.ts", pathToFileURL(resolve("tsdown.config.ts")).href);

// A host waits for the shim at each start, so it loads no package but the keychain's. It is CommonJS because an
// ES module's imports of Node's own modules cost a quarter of its start.
const shim: UserConfig = {
  format: "cjs",
  define: { CATALOGUE_JSON: JSON.stringify(JSON.stringify(catalogue)) },
  deps: { onlyBundle: false, alwaysBundle: ["env-paths"] },
  outputOptions: { dynamicImportInCjs: false },
};

export default defineConfig(
  entries.map((file) => ({
    entry: { [basename(file, ".entry.ts")]: join("src", file) },
    target: "node20",
    fixedExtension: false,
    dts: false,
    clean: false,
    deps: { onlyBundle: false },
    outputOptions: { chunkFileNames: `${basename(file, ".entry.ts")}/[name].js` },
    ...(file.startsWith("shim") && shim),
  })),
);

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { defineConfig } from "tsdown";

// Each NAME.entry.ts is a program or a thread of its own. It is bundled alone, so that it loads one file.
const entries = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".entry.ts"));

export default defineConfig(
  entries.map((file) => ({
    entry: { [basename(file, ".entry.ts")]: join("src", file) },
    target: "node20",
    fixedExtension: false,
    dts: false,
    clean: false,
    deps: { onlyBundle: false },
    outputOptions: { chunkFileNames: `${basename(file, ".entry.ts")}/[name].js` },
  })),
);

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { basename, join } from "node:path";

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(".bench.ts"),
);
const [name, ...options] = process.argv[2]?.startsWith("-")
  ? [undefined, ...process.argv.slice(2)]
  : process.argv.slice(2);
const chosen = files
  .filter((file) => !name || file.split(/[/\\]/)[0] === name || basename(file, ".bench.ts") === name)
  .sort();
if (chosen.length === 0) {
  console.error(
    `No benchmark is called ${name}. Choose from: ${files.map((file) => basename(file, ".bench.ts")).join(", ")}`,
  );
  process.exit(1);
}

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
// One at a time, and each in a process of its own, so that none disturbs another.
for (const file of chosen) {
  console.log(`\n## ${basename(file, ".bench.ts")}\n`);
  const args = ["--import", "tsx", join(import.meta.dirname, file), ...(options as string[])];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}

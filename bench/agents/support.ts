import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { TestApp } from "../../test/support/app.ts";
import { projectRoot } from "../../test/support/programs.ts";

export interface Phrase {
  startMs: number;
  endMs: number;
  speaker: string;
  text: string;
}

export function installPeer(name: string): void {
  execFileSync(join(projectRoot, "scripts", "install-agent-tools.sh"), [name], { stdio: "inherit" });
}

/** One clock for every process on the computer. */
export const nowMs = (): number => Number(process.hrtime.bigint()) / 1e6;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export function printTable(heading: string[], rows: string[][]): void {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  console.log([line(heading), `|${"---|".repeat(heading.length)}`, ...rows.map(line), ""].join("\n"));
}

export const verdict = (isMet: boolean): string => (isMet ? "met" : "missed");

/** An app with a live session. `speak` stores a phrase in it, and gives the moment of the commit. */
export async function scriptedApp() {
  const app = new TestApp();
  const child = fork(join(import.meta.dirname, "scripted-app.ts"), { env: app.env, execArgv: ["--import", "tsx"] });
  await once(child, "message");
  return {
    app,
    async speak(phrase: Phrase): Promise<number> {
      child.send(phrase);
      return (await once(child, "message"))[0];
    },
    async dispose() {
      child.disconnect();
      await once(child, "exit");
      await app.dispose();
    },
  };
}

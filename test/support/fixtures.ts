import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { TestApp } from "./app.ts";
import { type Agent, type AgentOptions, connectAgent } from "./mcp.ts";

/** An app that has not started, and that is removed when the running test ends. */
export function scratchApp(env: ConstructorParameters<typeof TestApp>[0] = {}): TestApp {
  const app = new TestApp(env);
  onTestFinished(() => app.dispose());
  return app;
}

/** An app that runs for all the tests of a file. */
export function sharedApp(env: ConstructorParameters<typeof TestApp>[0] = {}): TestApp {
  const app = new TestApp(env);
  beforeAll(async () => void (await app.serve()));
  afterAll(() => app.dispose());
  return app;
}

/** A connected agent that leaves when the running test ends. */
export async function scratchAgent(app: TestApp, options: AgentOptions = {}): Promise<Agent> {
  const agent = await connectAgent(app, options);
  onTestFinished(() => agent.close());
  return agent;
}

/** Every file that the app wrote in its home, the user's folder or the temporary folder, with its bytes. */
export function writtenFiles(app: TestApp): { path: string; bytes: Buffer }[] {
  return ["home", "user", "tmp"]
    .flatMap((folder) => readdirSync(join(app.scratch, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path, bytes: readFileSync(path) }));
}

export function filesHolding(app: TestApp, text: string): string[] {
  return writtenFiles(app).flatMap(({ path, bytes }) => (bytes.includes(text) ? path : []));
}

#!/usr/bin/env node
import { findHome } from "../platform/home.ts";
import { credentialFrom } from "./credential.ts";
import { Relay } from "./relay.ts";

const usage = `Usage: parrotscribe-mcp-shim [--profile ID]

Joins an AI app that speaks MCP over stdio to the running parrotscribe app.
\`parrotscribe connect HOST\` sets it up with a profile. For any other app, run
\`parrotscribe client add NAME\` and pass the token in PARROTSCRIBE_MCP_TOKEN.
`;

const args = process.argv.slice(2);
if (args.includes("--help") || args.includes("-h")) process.stdout.write(usage);
else {
  // The host has gone, so there is nobody left to answer.
  process.stdout.on("error", () => process.exit(0));
  void run();
}

async function run(): Promise<void> {
  try {
    const home = findHome();
    await new Relay(home, credentialFrom(args, home), process.stdin, process.stdout).run();
  } catch (error) {
    process.stderr.write(`parrotscribe-mcp-shim: ${(error as Error).message}\n`);
    process.exitCode = 1;
  }
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

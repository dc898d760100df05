import type { Command } from "commander";

export function recordingCommands(_program: Command): void {}

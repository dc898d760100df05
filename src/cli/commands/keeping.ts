import type { Command } from "commander";

export function keepingCommands(_program: Command): void {}

import type { Command } from "commander";

export function modelCommands(_program: Command): void {}

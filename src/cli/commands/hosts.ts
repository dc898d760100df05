import type { Command } from "commander";

export function hostCommands(_program: Command): void {}

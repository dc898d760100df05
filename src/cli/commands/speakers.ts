import type { Command } from "commander";

export function speakerCommands(_program: Command): void {}

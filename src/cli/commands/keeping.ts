import type { Command } from "commander";
import { deletionCommands } from "./deletion.ts";
import { exchangeCommands } from "./exchange.ts";

export function keepingCommands(program: Command): void {
  exchangeCommands(program);
  deletionCommands(program);
}

import type { Command } from "commander";
import { deletionCommands } from "./deletion.ts";
import { exchangeCommands } from "./exchange.ts";
import { safekeepingCommands } from "./safekeeping.ts";

export function keepingCommands(program: Command): void {
  exchangeCommands(program);
  deletionCommands(program);
  safekeepingCommands(program);
}

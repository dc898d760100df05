import { ProductError } from "../contract/errors.ts";

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

function answered<Answer>(answer: Answer | symbol): Answer {
  if (typeof answer === "symbol") throw new ProductError("approval_denied", "Cancelled. Nothing was changed.");
  return answer;
}

export async function askYesNo(message: string): Promise<boolean> {
  const { confirm } = await import("@clack/prompts");
  return answered<boolean>(await confirm({ message, initialValue: false, output: process.stderr }));
}

/** Returns only if the owner agrees, or has passed `--yes`. */
export async function confirmOrStop(options: { yes?: boolean }, question: string): Promise<void> {
  if (options.yes) return;
  if (!isInteractive())
    throw new ProductError("approval_denied", `${question} There is no terminal to ask in: pass --yes to go ahead.`);
  if (!(await askYesNo(question))) throw new ProductError("approval_denied", "Nothing was changed.");
}

/** Asks without echo. Without a terminal it reads a line of standard input, since arguments are visible to others. */
export async function askSecret(message: string): Promise<string> {
  if (!isInteractive()) return nextInputLine(message);
  const { password } = await import("@clack/prompts");
  const validate = (value: string | undefined): string | undefined =>
    value ? undefined : "Type it, or press Ctrl+C to stop.";
  return answered<string>(await password({ message, validate, output: process.stderr }));
}

let inputLines: Promise<string[]> | undefined;

async function nextInputLine(what: string): Promise<string> {
  inputLines ??= import("node:stream/consumers").then(async ({ text }) => (await text(process.stdin)).split(/\r?\n/));
  const line = (await inputLines).shift();
  if (line) return line;
  throw new ProductError(
    "invalid_arguments",
    `${what} is needed. Run this in a terminal, or pass it on standard input.`,
  );
}

export async function askNewPassphrase(): Promise<string> {
  const passphrase = await askSecret("A new passphrase for the library");
  if (!isInteractive() || passphrase === (await askSecret("The same passphrase again"))) return passphrase;
  throw new ProductError("invalid_arguments", "The two passphrases differ. Try again.");
}

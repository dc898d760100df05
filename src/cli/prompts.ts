import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import { LineReader } from "../platform/lines.ts";
import { remark } from "./output.ts";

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
export async function askSecret(message: string, faultIn?: (typed: string) => string | undefined): Promise<string> {
  if (!isInteractive()) return nextInputLine(message);
  const { password } = await import("@clack/prompts");
  const validate = (value: string | undefined): string | undefined =>
    value ? faultIn?.(value) : "Type it, or press Ctrl+C to stop.";
  return answered<string>(await password({ message, validate, clearOnError: true, output: process.stderr }));
}

let input: LineReader | undefined;

async function nextInputLine(what: string): Promise<string> {
  // Reading a terminal would wait with no prompt, and echo the secret.
  if (!process.stdin.isTTY) {
    input ??= new LineReader(process.stdin, limits.protocolLineBytes);
    // A pipe that stays open must not keep the command from ending. A file has no such methods.
    process.stdin.ref?.();
    const line = await input.next();
    process.stdin.unref?.();
    const secret = typeof line === "string" && line.replace(/^\ufeff|\r$/g, "");
    if (secret) return secret;
  }
  throw new ProductError(
    "invalid_arguments",
    `${what} is needed. Run this in a terminal without redirecting its messages, or pass it on standard input.`,
  );
}

export async function askNewPassphrase(): Promise<string> {
  const passphrase = await askSecret("A new passphrase for the library", (typed) =>
    typed.length < limits.leastPassphraseChars ? `Use at least ${limits.leastPassphraseChars} characters.` : undefined,
  );
  if (!isInteractive() || passphrase === (await askSecret("The same passphrase again"))) return passphrase;
  remark("The two passphrases differ.");
  return askNewPassphrase();
}

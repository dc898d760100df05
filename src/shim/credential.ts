import { ProductError } from "../contract/errors.ts";
import type { Home } from "../platform/home.ts";
import { readProfile, tokenFromKeychain } from "../platform/profiles.ts";
import { clientIdOf } from "../platform/token.ts";

export interface Credential {
  clientId: string;
  /** Rejects with `KeychainLocked`, or with `access_disabled` when the token is gone. */
  token(beforeKeychain: () => Promise<unknown>): Promise<string>;
  /** What to do when the app rejects it. */
  remedy: string;
}

export class KeychainLocked extends ProductError {
  constructor() {
    const problem = "The keychain that holds this app's parrotscribe credential is locked or out of reach.";
    super("not_running", `${problem} Ask the user to unlock it, then call again.`);
  }
}

const reconnect = "Run `parrotscribe connect` for this app again.";
const newToken = "Run `parrotscribe client add NAME`, and put its token in PARROTSCRIBE_MCP_TOKEN.";

function manual(): Credential {
  const token = process.env.PARROTSCRIBE_MCP_TOKEN?.trim();
  if (!token) throw new Error(`There is no token. ${newToken}`);
  const clientId = clientIdOf(token);
  if (!clientId) throw new Error(`PARROTSCRIBE_MCP_TOKEN does not hold a whole token. ${newToken}`);
  return { clientId, token: async () => token, remedy: newToken };
}

function managed(home: Home, clientId: string): Credential {
  const gone = (): Error =>
    new ProductError("access_disabled", `This profile has no credential in ${home.root}. ${reconnect}`);
  const profile = readProfile(home, clientId);
  if (!profile) throw gone();
  let { token } = profile;
  return {
    clientId,
    remedy: reconnect,
    async token(beforeKeychain) {
      if (token) return token;
      await beforeKeychain();
      token = await tokenFromKeychain(home, clientId).catch(() => Promise.reject(new KeychainLocked()));
      if (!token) throw gone();
      return token;
    },
  };
}

/** Never repeats an argument in an error: it may be a token. */
export function credentialFrom(args: string[], home: Home): Credential {
  const [option, ...values] = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  if (args.some((arg) => /^--token(=|$)/.test(arg))) {
    throw new Error("--token is refused: other users can read a program's arguments. Use PARROTSCRIBE_MCP_TOKEN.");
  }
  if (option === undefined) return manual();
  if (option === "--profile" && values.length === 1) return managed(home, values[0]);
  throw new Error("The only option is --profile ID. Add --help for usage.");
}

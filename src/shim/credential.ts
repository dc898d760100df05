import { ProductError } from "../contract/errors.ts";
import type { Home } from "../platform/home.ts";
import { readProfile, tokenFromKeychain } from "../platform/profiles.ts";
import { clientIdOf } from "../platform/token.ts";

export interface Credential {
  /** Rejects with `not_running` while the keychain is locked, and with `access_disabled` when the token is gone. */
  token(): Promise<string>;
  /** What to do when the app rejects it. */
  remedy: string;
  /** The keychain refused the last request for it. */
  isLocked?: boolean;
}

const reconnect = "Run `parrotscribe connect` for this app again.";
const newToken = "Run `parrotscribe client add NAME`, and put its token in PARROTSCRIBE_MCP_TOKEN.";

function manual(): Credential {
  const token = process.env.PARROTSCRIBE_MCP_TOKEN?.trim();
  if (!token) throw new Error(`There is no token. ${newToken}`);
  if (!clientIdOf(token)) throw new Error(`PARROTSCRIBE_MCP_TOKEN does not hold a whole token. ${newToken}`);
  return { token: async () => token, remedy: newToken };
}

function managed(home: Home, id: string): Credential {
  const gone = (): Error =>
    new ProductError("access_disabled", `This profile has no credential in ${home.root}. ${reconnect}`);
  const profile = readProfile(home, id);
  if (!profile) throw gone();
  let { token } = profile;
  return {
    remedy: reconnect,
    async token() {
      this.isLocked = false;
      token ??= await tokenFromKeychain(home, id).catch(() => {
        this.isLocked = true;
        const problem = "The keychain that holds this app's parrotscribe credential is locked or out of reach.";
        throw new ProductError("not_running", `${problem} Ask the user to unlock it, then call again.`);
      });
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

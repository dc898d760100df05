import { z } from "zod";
import { name, nothing } from "../fields.ts";
import { limits } from "../limits.ts";
import { operation } from "../operation.ts";
import { preferences, settings } from "../settings.ts";

export const libraryState = z.enum(["ready", "initializing", "locked", "setup_required"]);
export type LibraryState = z.infer<typeof libraryState>;

const passphrase = z.string().min(1).max(1024);
const recovery = z.object({ recoveryCode: z.string() });
const vocabulary = z.strictObject({ terms: z.array(name).max(limits.vocabularyTerms) });

export const appOperations = {
  get_app: operation({
    class: "status",
    input: nothing,
    output: z.object({
      version: z.string(),
      pid: z.int(),
      home: z.string(),
      modelForThisRun: z.string().optional(),
      library: libraryState,
      /** Why a locked library did not open by itself. */
      libraryProblem: z.string().optional(),
      hasPassphrase: z.boolean(),
      /** The library was made unattended, and nobody has seen a recovery code. */
      needsRecoveryCode: z.boolean(),
    }),
  }),
  quit: operation({ class: "mutate", input: nothing, output: nothing }),
  check_keychain: operation({ class: "read", input: nothing, output: z.object({ available: z.boolean() }) }),
  /** Without a passphrase, the keychain guards the key. `unattended` withholds the code, which might end in a log. */
  set_up_library: operation({
    class: "mutate",
    input: z.strictObject({ passphrase: passphrase.optional(), unattended: z.boolean().default(false) }),
    output: recovery.partial(),
  }),
  /** Without a passphrase, it asks the keychain again. */
  unlock_library: operation({
    class: "mutate",
    input: z.strictObject({ passphrase: passphrase.optional() }),
    output: nothing,
  }),
  /** Opens the library with the recovery code, then guards the key with the new passphrase or else the keychain. */
  recover_library: operation({
    class: "mutate",
    input: z.strictObject({ recoveryCode: z.string().max(200), passphrase: passphrase.optional() }),
    output: nothing,
  }),
  /** From now on this passphrase, or without one the keychain, guards the key. */
  change_passphrase: operation({
    class: "mutate",
    input: z.strictObject({ passphrase: passphrase.optional() }),
    output: nothing,
  }),
  new_recovery_code: operation({ class: "mutate", input: nothing, output: recovery }),
  get_settings: operation({ class: "read", input: nothing, output: settings }),
  update_settings: operation({ class: "mutate", input: preferences.partial(), output: settings }),
  get_vocabulary: operation({ class: "read", input: nothing, output: vocabulary }),
  set_vocabulary: operation({ class: "mutate", input: vocabulary, output: vocabulary }),
};

import type { appOperations } from "../contract/operations/app.ts";
import { readVocabulary, writeVocabulary } from "../library/vocabulary.ts";
import { version } from "../platform/installation.ts";
import { keychain } from "../platform/keychain.ts";
import type { Handlers } from "./context.ts";

export const appHandlers: Handlers<typeof appOperations> = {
  get_app: ({ app: { home, vault } }) => {
    const { keys } = vault;
    return {
      version,
      pid: process.pid,
      home: home.root,
      modelForThisRun: process.env.PARROTSCRIBE_MODEL,
      library: vault.state,
      libraryProblem: vault.state === "locked" ? vault.problem : undefined,
      hasPassphrase: keys?.guard.kind === "passphrase",
      needsRecoveryCode: keys?.recovery.shown === false,
    };
  },
  quit: ({ app }) => {
    setImmediate(app.quit);
    return {};
  },
  check_keychain: async () => ({ available: await keychain.isAvailable() }),
  set_up_library: async ({ app }, { passphrase, unattended }) => {
    const recoveryCode = await app.vault.setUp(passphrase, !unattended);
    return unattended ? {} : { recoveryCode };
  },
  unlock_library: async ({ app }, { passphrase }) => {
    await app.vault.unlock(passphrase);
    return {};
  },
  recover_library: async ({ app }, { recoveryCode, passphrase }) => {
    await app.vault.recover(recoveryCode, passphrase);
    return {};
  },
  change_passphrase: async ({ app }, { passphrase }) => {
    await app.vault.changeGuard(passphrase);
    return {};
  },
  new_recovery_code: async ({ app }) => ({ recoveryCode: await app.vault.newRecoveryCode() }),
  get_settings: ({ app }) => app.settings.current,
  update_settings: ({ app }, change) => app.settings.update(change),
  get_vocabulary: ({ library }) => ({ terms: readVocabulary(library.store) }),
  set_vocabulary: ({ library }, { terms }) => {
    writeVocabulary(library.store, terms);
    return { terms: readVocabulary(library.store) };
  },
};

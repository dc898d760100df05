import type { modelOperations } from "../contract/operations/models.ts";
import type { Handlers } from "./context.ts";

export const modelHandlers: Handlers<typeof modelOperations> = {
  list_models: ({ app: { speech } }) => ({ ...speech.status(), models: speech.models() }),
  prepare_model: ({ app, onProgress }, { model }) => app.speech.prepare(onProgress, model),
  remove_model: async ({ app }, { model }) => {
    await app.speech.remove(model);
    return {};
  },
};

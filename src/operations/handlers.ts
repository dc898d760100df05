import type { operations } from "../contract/operations.ts";
import { accessHandlers } from "./access.ts";
import { appHandlers } from "./app.ts";
import type { Handlers } from "./context.ts";
import { hostHandlers } from "./hosts.ts";
import { keepingHandlers } from "./keeping.ts";
import { modelHandlers } from "./models.ts";
import { pageHandlers } from "./page.ts";
import { recordingHandlers } from "./recording.ts";
import { searchHandlers } from "./search.ts";
import { sessionHandlers } from "./sessions.ts";
import { speakerHandlers } from "./speakers.ts";

export const handlers: Handlers<typeof operations> = {
  ...recordingHandlers,
  ...sessionHandlers,
  ...searchHandlers,
  ...speakerHandlers,
  ...keepingHandlers,
  ...modelHandlers,
  ...accessHandlers,
  ...hostHandlers,
  ...pageHandlers,
  ...appHandlers,
};

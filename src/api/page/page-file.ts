import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import type { ResumeKey } from "../../contract/page-access.ts";
import type { Home } from "../../platform/home.ts";
import { readJsonFile, writeJsonFile } from "../../platform/json-file.ts";
import { logBug } from "../../platform/log.ts";
import { hashToken } from "../../platform/token.ts";
import { newSecret } from "./passes.ts";

const MAX_RESUME_KEYS = 100;

const pageFile = z.object({
  version: z.literal(1),
  port: z.int().min(1).max(65_535),
  resumeKeys: z.array(z.object({ id: z.string(), hash: z.string() })),
});

/**
 * What open tabs need to find the app again after a restart. Losing it costs only a new link,
 * so neither a damaged file nor a full disk keeps the owner from the page.
 */
export class PageFile {
  readonly #path: string;
  #content: z.infer<typeof pageFile> | undefined;

  constructor(home: Home) {
    this.#path = join(home.root, "page.json");
    try {
      this.#content = readJsonFile(this.#path, pageFile, "It will be made again.");
    } catch (error) {
      logBug(error);
    }
  }

  get port(): number | undefined {
    return this.#content?.port;
  }

  /** Whoever holds the old port now owns its tabs' origin, so their keys end here. */
  moveTo(port: number): void {
    this.#save({ version: 1, port, resumeKeys: [] });
  }

  newResumeKey(): ResumeKey {
    const key = { id: randomUUID(), secret: newSecret() };
    const content = pageFile.parse(this.#content);
    const resumeKeys = [...content.resumeKeys, { id: key.id, hash: hashToken(key.secret) }].slice(-MAX_RESUME_KEYS);
    this.#save({ ...content, resumeKeys });
    return key;
  }

  hashOf(id: string): string | undefined {
    return this.#content?.resumeKeys.find((key) => key.id === id)?.hash;
  }

  #save(content: z.infer<typeof pageFile>): void {
    this.#content = content;
    try {
      writeJsonFile(this.#path, content);
    } catch (error) {
      logBug(error);
    }
  }
}

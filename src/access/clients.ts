import { randomBytes, timingSafeEqual } from "node:crypto";
import { setMaxListeners } from "node:events";
import { z } from "zod";
import { type ClientTerms, clientTerms, scope } from "../contract/access.ts";
import { ProductError } from "../contract/errors.ts";
import { limits } from "../contract/limits.ts";
import type { Core } from "../platform/core.ts";
import { readJsonFile, writeJsonFile } from "../platform/json-file.ts";
import { logBug } from "../platform/log.ts";
import { clientIdOf, hashToken, newToken } from "../platform/token.ts";
import { deriveKey, seal, unseal } from "../store/seal.ts";

const DAY_MS = 86_400_000;
const USE_PRECISION_MS = 60_000;

/** What the owner typed, which may hold names. It is sealed; the rest is needed while the library is locked. */
const profile = z.object({ name: z.string(), scope });
const storedClient = clientTerms.omit({ scope: true }).extend({
  id: z.string(),
  tokenHash: z.hex().length(64),
  host: z.string().optional(),
  createdAtMs: z.int(),
  lastUsedAtMs: z.int().optional(),
  sealedProfile: z.base64().optional(),
});
const clientsFile = z.object({ version: z.literal(1), clients: z.array(storedClient) });

export type ClientRecord = z.infer<typeof storedClient> & z.infer<typeof profile>;
export type ClientChange = Partial<ClientTerms> & { name?: string };

const defaultTerms: ClientTerms = {
  level: "enabled",
  scope: {},
  rateLimited: true,
  bulkGuarded: true,
  resultBudgetBytes: 0,
};

const given = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

/** The AI apps that the owner has let in. */
export class Clients {
  #records: ClientRecord[];
  #profileKey: Buffer | undefined;
  readonly #revocations = new Map<string, AbortController>();

  constructor(private readonly core: Core) {
    const stored = readJsonFile(core.home.clientsFile, clientsFile, "Delete the file, and connect your AI apps again.");
    this.#records = (stored?.clients ?? []).map((client) => ({ ...client, name: client.host ?? client.id, scope: {} }));
  }

  /** Must run before the library serves anyone. A client that was let into another library loses its access. */
  openProfiles(masterKey: Buffer): void {
    const key = deriveKey(masterKey, "client profiles");
    const unsealedBefore = this.#records.some((record) => record.sealedProfile === undefined);
    this.#profileKey = key;
    this.#records = this.#records.flatMap((record) => {
      if (record.sealedProfile === undefined) return record;
      const plain = unseal(key, Buffer.from(record.sealedProfile, "base64"), record.id);
      if (plain) return { ...record, ...profile.parse(JSON.parse(plain.toString())) };
      this.#revocations.get(record.id)?.abort();
      return [];
    });
    if (unsealedBefore) this.#save(this.#records);
  }

  /** Expired clients are left out. */
  list(): ClientRecord[] {
    const oldestUseMs = Date.now() - limits.managedIdleDays * DAY_MS;
    return this.#records.filter((record) => !record.host || (record.lastUsedAtMs ?? record.createdAtMs) > oldestUseMs);
  }

  /** The client, while it has access. */
  find(id: string): ClientRecord | undefined {
    return this.list().find((record) => record.id === id);
  }

  /** Includes expired clients, whose credentials still need removing. */
  ofHost(host: string): ClientRecord[] {
    return this.#records.filter((record) => record.host === host);
  }

  authenticate(token: string): ClientRecord | undefined {
    const record = this.find(clientIdOf(token) ?? "");
    if (!record || !timingSafeEqual(Buffer.from(record.tokenHash), Buffer.from(hashToken(token)))) return undefined;
    this.noteUse(record);
    return record;
  }

  /** Aborts when the client is revoked. */
  revocation(id: string): AbortSignal {
    if (!this.find(id)) return AbortSignal.abort();
    const controller = this.#revocations.get(id) ?? new AbortController();
    setMaxListeners(0, controller.signal);
    this.#revocations.set(id, controller);
    return controller.signal;
  }

  add(fields: ClientChange & { name: string; host?: string }): { client: ClientRecord; token: string } {
    if (Object.keys(fields.scope ?? {}).length > 0) this.#requireProfiles();
    const id = randomBytes(6).toString("hex");
    const token = newToken(id);
    const client = { ...defaultTerms, ...given(fields), id, tokenHash: hashToken(token), createdAtMs: Date.now() };
    this.#save([...this.#records, client]);
    return { client, token };
  }

  update(id: string, change: ClientChange): ClientRecord {
    if (change.name !== undefined || change.scope !== undefined) this.#requireProfiles();
    const changed = { ...this.#require(id), ...given(change) };
    this.#save(this.#records.map((record) => (record.id === id ? changed : record)));
    return changed;
  }

  revoke(id: string): void {
    this.#require(id);
    // Access ends now, even if a full disk then keeps that from being stored.
    this.#records = this.#records.filter((record) => record.id !== id);
    this.#revocations.get(id)?.abort();
    this.#revocations.delete(id);
    this.#save(this.#records);
  }

  noteUse(record: ClientRecord): void {
    if (Math.abs(Date.now() - (record.lastUsedAtMs ?? 0)) < USE_PRECISION_MS) return;
    record.lastUsedAtMs = Date.now();
    try {
      this.#save(this.#records);
    } catch (error) {
      logBug(error);
    }
  }

  #require(id: string): ClientRecord {
    const record = this.#records.find((candidate) => candidate.id === id);
    if (record) return record;
    throw new ProductError("not_found", "No client has that id. Run `parrotscribe client list` to see them.");
  }

  #requireProfiles(): void {
    if (this.#profileKey) return;
    throw new ProductError(
      "library_unavailable",
      "Names and scopes are stored encrypted. Run `parrotscribe` to open the library first.",
    );
  }

  #save(records: ClientRecord[]): void {
    const key = this.#profileKey;
    const sealProfile = ({ id, name, scope, sealedProfile }: ClientRecord): string | undefined =>
      key ? seal(key, Buffer.from(JSON.stringify({ name, scope })), id).toString("base64") : sealedProfile;
    const sealed = records.map((record) => ({ ...record, sealedProfile: sealProfile(record) }));
    const clients = sealed.map(({ name: _name, scope: _scope, ...stored }) => stored);
    writeJsonFile(this.core.home.clientsFile, { version: 1, clients });
    this.#records = sealed;
    this.core.events.emit({ type: "changed", topic: "clients" });
  }
}

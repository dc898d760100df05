export interface TokenizerFile {
  added_tokens: { id: number; content: string }[];
  model: { vocab: Record<string, number> };
}

/** A tokenizer file writes each byte as one character, with those that do not print moved to 256 and up. */
const movedBytes = [...Array(256).keys()].filter((byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173);

/** The bytes of each text token. They are kept in one piece, because 50,000 objects would slow every collection. */
export class TokenBytes {
  readonly count: number;
  private readonly bytes: Uint8Array;
  private readonly offsets: Uint32Array;

  constructor({ model }: TokenizerFile) {
    const spellings: string[] = [];
    for (const spelling in model.vocab) spellings[model.vocab[spelling]] = spelling;
    this.count = spellings.length;
    this.offsets = new Uint32Array(this.count + 1);
    for (const [id, spelling] of spellings.entries()) this.offsets[id + 1] = this.offsets[id] + spelling.length;
    const all = spellings.join("");
    this.bytes = new Uint8Array(all.length).map((_, at) => {
      const code = all.charCodeAt(at);
      return code < 256 ? code : movedBytes[code - 256];
    });
  }

  of(id: number): Uint8Array {
    return this.bytes.subarray(this.offsets[id], this.offsets[id + 1]);
  }
}

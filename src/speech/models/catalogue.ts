import { availableParallelism, totalmem } from "node:os";

export interface CatalogueModel {
  name: string;
  description: string;
  repository: string;
  /** A file that is run as it is. Without one, the repository holds a Whisper checkpoint. */
  file?: string;
  downloadBytes: number;
  /** Absent for Whisper, which knows nearly all. */
  languages?: string[];
}

const parakeetLanguages = "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split(" ");

const whisper = (size: string, megabytes: number, description: string): CatalogueModel => ({
  name: `whisper-${size}`,
  description,
  repository: `openai/whisper-${size}`,
  downloadBytes: megabytes * 1e6,
});

export const catalogue: CatalogueModel[] = [
  {
    name: "parakeet",
    description: "25 European languages; the most accurate for its speed",
    repository: "handy-computer/parakeet-ultra-gguf",
    file: "parakeet-ultra-Q8_0.gguf",
    downloadBytes: 740e6,
    languages: parakeetLanguages,
  },
  {
    name: "parakeet-small",
    description: "English only; for machines with little memory",
    repository: "handy-computer/parakeet-tdt_ctc-110m-gguf",
    file: "parakeet-tdt_ctc-110m-Q8_0.gguf",
    downloadBytes: 135e6,
    languages: ["en"],
  },
  whisper("tiny", 154, "99 languages; the fastest and least accurate"),
  whisper("base", 293, "99 languages; keeps up on any machine"),
  whisper("small", 970, "99 languages; much better than base outside English"),
  whisper("large-v3-turbo", 1620, "100 languages; needs a GPU or many cores to keep up"),
];

export const FALLBACK_MODEL = "whisper-base";

export const systemLanguage = new Intl.Collator().resolvedOptions().locale.split("-")[0].replace("und", "en");

export function unknownLanguages(name: string, spoken: string[]): string[] {
  const known = catalogue.find((model) => model.name === name)?.languages;
  return spoken.filter((code) => known && !known.includes(code));
}

/** The best model that this machine can run live. With no languages given, the system's stands for them. */
export function suitableModel(
  languages: string[],
  machine = { cores: availableParallelism(), memoryBytes: totalmem() },
): string {
  const spoken = languages.length > 0 ? languages : [systemLanguage];
  const hasMemory = machine.memoryBytes > 6e9;
  if (hasMemory && machine.cores >= 2 && unknownLanguages("parakeet", spoken).length === 0) return "parakeet";
  if (languages.length === 1 && languages[0] === "en") return "parakeet-small";
  return hasMemory && machine.cores >= 4 ? "whisper-small" : FALLBACK_MODEL;
}

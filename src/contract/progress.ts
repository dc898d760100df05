/** How far a long operation has come. `total` is absent when it is not known. */
export interface Progress {
  label: string;
  done: number;
  total?: number;
  unit: "bytes" | "ms" | "items";
}

export type OnProgress = (progress: Progress) => void;

import type { UseQueryResult } from "@tanstack/react-query";
import type { OutputOf } from "../../contract/operations.ts";
import { useLink } from "../connection/client.ts";
import { useRead } from "../connection/queries.ts";

export type Status = OutputOf<"get_status">;
export type Live = Status & { sessionId: string };
export type SourceHealth = Status["sources"][number];

export const sourceNames = { microphone: "Microphone", system: "System audio" } as const;

const troubles: Partial<Record<SourceHealth["health"], string>> = {
  silent: "is silent",
  lost: "was lost",
  unavailable: "is not being recorded",
};

export const troubleOf = (source: SourceHealth): string | undefined => troubles[source.health];
export const troubledSources = (status: Status): SourceHealth[] => status.sources.filter(troubleOf);
export const isMuted = (status: Status): boolean => status.sources.some((source) => source.health === "muted");

export function useStatus(everyMs?: number): UseQueryResult<Status> {
  return useRead("get_status", {}, { everyMs });
}

/** The recording that is capturing now. While the app is away there is none, whatever it last said. */
export function useLive(): Live | undefined {
  const status = useStatus().data;
  return useLink() === "online" && status?.sessionId && !status.isFinishing ? (status as Live) : undefined;
}

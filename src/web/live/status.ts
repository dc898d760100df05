import type { UseQueryResult } from "@tanstack/react-query";
import type { OutputOf } from "../../contract/operations.ts";
import { useLink } from "../connection/client.ts";
import { useRead } from "../connection/queries.ts";

export type Status = OutputOf<"get_status">;
export type Live = Status & { sessionId: string };
export type SourceHealth = Status["sources"][number];

export const sourceNames = { microphone: "Microphone", system: "System audio" } as const;

export const isTroubled = ({ health }: SourceHealth): boolean => ["silent", "lost", "unavailable"].includes(health);

/** Silent system audio alone is normal before a call begins, and in a meeting in one room. */
export const needsAction = (status: Status): boolean =>
  status.sources.some((one) => isTroubled(one) && !(one.source === "system" && one.health === "silent"));

export const isMuted = (status: Status): boolean => status.sources.some((source) => source.health === "muted");

export function useStatus(everyMs?: number): UseQueryResult<Status> {
  return useRead("get_status", {}, { everyMs });
}

/** The recording that is capturing now. While the app is away there is none, whatever it last said. */
export function useLive(): Live | undefined {
  const status = useStatus().data;
  return useLink() === "online" && status?.sessionId && !status.isFinishing ? (status as Live) : undefined;
}

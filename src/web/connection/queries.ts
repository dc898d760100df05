import {
  keepPreviousData,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { InputOf, OperationName, OutputOf } from "../../contract/operations.ts";
import type { Progress } from "../../contract/progress.ts";
import { toast } from "../ui/toasts.tsx";
import { client } from "./client.ts";

export const queryClient = new QueryClient({
  defaultOptions: {
    // Events say when to read again, and the app is reachable with no network.
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 60_000, retry: false, networkMode: "always" },
    // An input may be a passphrase. With 0, a running action that nothing shows would spin a timer.
    mutations: { gcTime: 1000, networkMode: "always" },
  },
});

interface Reading<Name extends OperationName> {
  queryKey: [Name, InputOf<Name>];
  queryFn(context: { signal: AbortSignal }): Promise<OutputOf<Name>>;
}

export function reading<Name extends OperationName>(name: Name, input: InputOf<Name>): Reading<Name> {
  return { queryKey: [name, input], queryFn: ({ signal }) => client.call(name, input, { signal }) };
}

interface ReadOptions {
  enabled?: boolean;
  /** Shows the last input's result until this one's arrives. */
  keepPrevious?: boolean;
  everyMs?: number;
}

export function useRead<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { enabled, keepPrevious, everyMs }: ReadOptions = {},
): UseQueryResult<OutputOf<Name>> {
  return useQuery<OutputOf<Name>>({
    ...reading(name, input),
    enabled,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

export type Action<Name extends OperationName> = UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> & {
  progress: Progress | undefined;
};

interface ActionOptions<Name extends OperationName> {
  /** The caller shows `error` beside its form. Otherwise, or once the caller has left the screen, a failure is a toast. */
  inline?: boolean;
  onDone?(result: OutputOf<Name>): void;
}

export function useAction<Name extends OperationName>(
  name: Name,
  { inline, onDone }: ActionOptions<Name> = {},
): Action<Name> {
  const [progress, setProgress] = useState<Progress>();
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => {
      isShown.current = false;
    };
  }, []);
  const mutation = useMutation({
    mutationKey: [name],
    mutationFn: (input: InputOf<Name>) => client.call(name, input, { onProgress: setProgress }),
    async onSuccess(result) {
      onDone?.(result);
      await queryClient.invalidateQueries({ predicate: (query) => !slowReads.includes(query.queryKey[0]) });
    },
    onError: (error) => (inline && isShown.current) || toast(error.message, "problem"),
    onSettled: () => setProgress(undefined),
  });
  return { ...mutation, progress };
}

// Closing the tab would cancel these.
const longActions: OperationName[] = ["transcribe_again", "back_up", "restore_backup", "run_doctor"];
addEventListener("beforeunload", (event) => {
  if (longActions.some((name) => queryClient.isMutating({ mutationKey: [name] }))) event.preventDefault();
});

// These ask the system or decode audio, and no action changes their answer.
const slowReads: unknown[] = ["list_devices", "check_keychain", "get_waveform"];

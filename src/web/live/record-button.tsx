import { useIsMutating } from "@tanstack/react-query";
import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { type Action, useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { useShortcut } from "../ui/shortcuts.ts";
import { Elapsed } from "./elapsed.tsx";
import { isMuted, type Live, useLive } from "./status.ts";
import "./live.css";

function useStart(): Action<"start_recording"> {
  const [, navigate] = useLocation();
  return useAction("start_recording", { onDone: ({ sessionId }) => navigate(`/sessions/${sessionId}`) });
}

export function useRecordingShortcuts(): void {
  const live = useLive();
  const start = useStart();
  const stop = useAction("stop_recording");
  const mute = useAction("set_muted");
  useShortcut("record", () => (live ? stop.mutate({ sessionId: live.sessionId }) : start.mutate({})));
  useShortcut("mute", () => live && mute.mutate({ muted: !isMuted(live) }));
}

export function StopButton({ live }: { live: Live }): ReactNode {
  const stop = useAction("stop_recording");
  return (
    <Button
      tone="danger"
      className="stop"
      icon={Square}
      aria-label="Stop recording"
      busy={stop.isPending}
      onClick={() => stop.mutate({ sessionId: live.sessionId })}
    >
      Stop
    </Button>
  );
}

export function LiveCard({ live }: { live: Live }): ReactNode {
  return (
    <div className="live-card">
      <Link href={`/sessions/${live.sessionId}`}>
        <span className="on-air" />
        <strong>{isMuted(live) ? "Muted" : "Recording"}</strong>
        <Elapsed />
      </Link>
      <StopButton live={live} />
    </div>
  );
}

export function RecordButton(): ReactNode {
  const live = useLive();
  const start = useStart();
  const isStarting = useIsMutating({ mutationKey: ["start_recording"] }) > 0;
  if (live) return <LiveCard live={live} />;
  return (
    <Button tone="primary" className="large record" busy={isStarting} onClick={() => start.mutate({})}>
      {!isStarting && <span className="record-dot" />}
      Start recording
    </Button>
  );
}

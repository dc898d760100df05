import { Bot, Mic, MicOff } from "lucide-react";
import type { ReactNode } from "react";
import { useAction, useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { duration } from "../ui/format.ts";
import { Elapsed } from "./elapsed.tsx";
import { Meter } from "./meter.tsx";
import { StopButton } from "./record-button.tsx";
import { isMuted, type Live } from "./status.ts";

// Less than this is the normal delay of recognition.
const NOTABLE_BACKLOG_SECONDS = 20;

function Listeners(): ReactNode {
  const listening = useRead("list_clients", {}).data?.clients.filter((client) => client.listening) ?? [];
  return listening.map((client) => (
    <span className="badge good" key={client.id}>
      <Bot />
      <span className="clip">{client.name} is listening</span>
    </span>
  ));
}

export function LiveBar({ live, children }: { live: Live; children: ReactNode }): ReactNode {
  const mute = useAction("set_muted");
  const muted = isMuted(live);
  const sources = live.sources.filter((source) => source.health !== "off");
  return (
    <footer className="live-bar">
      <div className="actions live-notes" role="status">
        <Listeners />
        {muted && <span className="badge warning">Your microphone is muted</span>}
        {live.state === "downloading" && (
          <span className="badge">Audio is being saved; text follows the model download</span>
        )}
        {live.backlogSeconds > NOTABLE_BACKLOG_SECONDS && (
          <span className="badge" aria-live="off">
            Text is {duration(live.backlogSeconds)} behind; the audio is saved
          </span>
        )}
      </div>
      {children}
      <div className="live-controls">
        <span className="live-time">
          <span className="on-air" />
          <Elapsed />
        </span>
        <span className="meters">
          {sources.map((source) => (
            <Meter key={source.source} {...source} />
          ))}
        </span>
        {sources.some(({ source }) => source === "microphone") && (
          <Button icon={muted ? Mic : MicOff} onClick={() => mute.mutate({ muted: !muted })}>
            {muted ? "Unmute" : "Mute"}
          </Button>
        )}
        <StopButton live={live} />
      </div>
    </footer>
  );
}

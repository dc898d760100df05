import { Mic, MicOff, Volume2, VolumeX } from "lucide-react";
import type { ReactNode } from "react";
import { useLevels } from "../connection/updates.ts";
import { isTroubled, type SourceHealth, sourceNames } from "./status.ts";

const FLOOR_DB = -60;

const icons = { microphone: [Mic, MicOff], system: [Volume2, VolumeX] };

export function Meter({ source, health, idle }: SourceHealth & { idle?: boolean }): ReactNode {
  const isHeard = health === "ok" || health === "silent";
  const peak = useLevels((levels) => (isHeard && !idle && levels[source === "microphone" ? "M" : "S"]) || 0);
  const loudness = Math.max(0, 1 - (20 * Math.log10(peak)) / FLOOR_DB);
  const Icon = icons[source][isHeard ? 0 : 1];
  return (
    <span className="meter" data-troubled={isTroubled({ source, health }) ? "" : undefined} title={sourceNames[source]}>
      <Icon />
      <small className="meter-name">{sourceNames[source]}</small>
      <meter className="unseen" aria-label={`${sourceNames[source]} level`} value={loudness} />
      <span className="lamps">
        <span style={{ scale: `${loudness} 1` }} />
      </span>
    </span>
  );
}

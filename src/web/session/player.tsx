import { Pause, Play, RotateCcw, RotateCw } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { clock } from "../../contract/dates.ts";
import { useAudioUrl } from "../connection/files.ts";
import { useRead } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { type Choice, Select } from "../ui/fields.tsx";
import { useShortcut } from "../ui/shortcuts.ts";
import { toast } from "../ui/toasts.tsx";
import { type Session, segmentAt, useOpenSession, useView } from "./view.ts";
import { Waveform } from "./waveform.tsx";

const SKIP_MS = 10_000;
// A browser may land a little before the time that it was given, which is still the line before.
const SEEK_SLACK_MS = 50;

const speeds = ["0.75", "1", "1.25", "1.5", "1.75", "2"].map((speed): Choice => [speed, `${speed}×`]);

export function Player({ session }: { session: Session }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const url = useAudioUrl(sessionId);
  const timeline = useRead("get_timeline", { sessionId }).data;
  const isPlaying = useView((state) => state.isPlaying);
  const element = useRef<HTMLAudioElement>(null);
  const [positionMs, setPositionMs] = useState<number>();
  const [speed, setSpeed] = useState("1");
  const durationMs = Math.max(1000, session.durationSeconds * 1000);

  // Until the player is first used, it stands at the line that was linked to.
  const linked = useView((state) => state.target?.segment);
  const atMs = positionMs ?? (linked && timeline?.spans[linked - 1]?.[0]) ?? 0;
  const spokenSegment =
    timeline && positionMs !== undefined ? segmentAt(timeline, positionMs + SEEK_SLACK_MS) : undefined;
  useEffect(() => view.setState({ spokenSegment }), [view, spokenSegment]);
  useEffect(() => () => view.setState({ spokenSegment: undefined, isPlaying: false }), [view]);

  function seek(wantedMs: number, play: boolean): void {
    const audio = element.current as HTMLAudioElement;
    const toMs = Math.max(0, Math.min(durationMs, wantedMs));
    if (audio.error) audio.load();
    audio.currentTime = toMs / 1000;
    setPositionMs(toMs);
    view.setState({ isFollowing: true });
    // A pause interrupts it, and `onError` reports a real failure.
    if (play) audio.play().catch(() => {});
  }
  const toggle = (): void => (isPlaying ? element.current?.pause() : seek(element.current?.ended ? 0 : atMs, true));
  const skip = (byMs: number): void => seek(atMs + byMs, false);

  const onRequest = useEffectEvent(seek);
  useEffect(
    () =>
      view.subscribe((now, before) => now.seek && now.seek !== before.seek && onRequest(now.seek.toMs, now.seek.play)),
    [view],
  );
  useShortcut("play", toggle);
  useShortcut("back", () => skip(-SKIP_MS));
  useShortcut("forward", () => skip(SKIP_MS));

  return (
    <footer className="player">
      {/* biome-ignore lint/a11y/useMediaCaption: the transcript is the caption */}
      <audio
        ref={element}
        src={url}
        preload="none"
        onPlay={() => view.setState({ isPlaying: true })}
        onPause={() => view.setState({ isPlaying: false })}
        onEmptied={({ currentTarget }) => view.setState({ isPlaying: !currentTarget.paused })}
        onTimeUpdate={({ currentTarget }) =>
          currentTarget.readyState > 0 && setPositionMs(currentTarget.currentTime * 1000)
        }
        onError={({ currentTarget }) => {
          currentTarget.pause();
          toast(
            "The audio could not be played. Check your sound output, and then the library under Settings, Storage.",
            "problem",
          );
        }}
      />
      <IconButton className="skip" label="Back 10 seconds" icon={RotateCcw} onClick={() => skip(-SKIP_MS)} />
      <IconButton
        className="play"
        tone="primary"
        label={isPlaying ? "Pause" : "Play"}
        icon={isPlaying ? Pause : Play}
        onClick={toggle}
      />
      <IconButton className="skip" label="Forward 10 seconds" icon={RotateCw} onClick={() => skip(SKIP_MS)} />
      <small className="figures position">{clock(atMs)}</small>
      <div className="scrubber" style={{ "--played": `${Math.min(100, (atMs / durationMs) * 100)}%` } as CSSProperties}>
        <Waveform timeline={timeline} />
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`${clock(atMs)} of ${clock(durationMs)}`}
          max={durationMs}
          value={atMs}
          onChange={(event) => seek(event.target.valueAsNumber, false)}
          onKeyDown={(event) => {
            const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
            if (!direction) return;
            event.preventDefault();
            skip((direction * SKIP_MS) / 2);
          }}
        />
      </div>
      <small className="figures length">{clock(durationMs)}</small>
      <Select
        aria-label="Speed"
        choices={speeds}
        value={speed}
        onChange={(chosen) => {
          setSpeed(chosen);
          Object.assign(element.current as HTMLAudioElement, { defaultPlaybackRate: +chosen, playbackRate: +chosen });
        }}
      />
    </footer>
  );
}

import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { useRead } from "../connection/queries.ts";
import { type Timeline, useOpenSession } from "./view.ts";

const PEAK_POINTS = 2400;
const BAR_PITCH_PX = 4;
const HEIGHT_PX = 36;

/** Whoever talks longest in each of `count` equal stretches. */
function leadSpeakers({ spans, speakers }: Timeline, count: number, durationMs: number): (string | undefined)[] {
  const talkMs = Array.from({ length: count }, () => new Map<number, number>());
  const stepMs = durationMs / count;
  for (const [startMs, endMs, who] of spans) {
    for (let bar = Math.floor(startMs / stepMs); bar < Math.min(count, endMs / stepMs); bar++) {
      const overlapMs = Math.min(endMs, (bar + 1) * stepMs) - Math.max(startMs, bar * stepMs);
      talkMs[bar].set(who, (talkMs[bar].get(who) ?? 0) + overlapMs);
    }
  }
  return talkMs.map((bar) => speakers[[...bar].sort((one, other) => other[1] - one[1])[0]?.[0]]);
}

function barLevels(peaks: number[], count: number): number[] {
  const levels = Array.from({ length: count }, (_, bar) => {
    const from = Math.floor((bar * peaks.length) / count);
    const part = peaks.slice(from, Math.max(from + 1, Math.floor(((bar + 1) * peaks.length) / count)));
    return part.reduce((sum, peak) => sum + peak, 0) / part.length || 0;
  });
  // One cough must not flatten the rest, and near silence must not fill the height.
  const loud = Math.max(0.05, levels.toSorted((one, other) => one - other)[Math.floor(count * 0.97)]);
  return levels.map((level) => Math.min(1, level / loud));
}

/** Bars in the colour of whoever speaks. The part that has played is drawn again on top, clipped by the player. */
export const Waveform = memo(function Waveform({ timeline }: { timeline: Timeline | undefined }): ReactNode {
  const { sessionId, voiceOf } = useOpenSession();
  const waveform = useRead("get_waveform", { sessionId, points: PEAK_POINTS }).data;
  const box = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setCount(Math.floor(contentRect.width / BAR_PITCH_PX)));
    observer.observe(box.current as Element);
    return () => observer.disconnect();
  }, []);

  const leads = timeline && waveform ? leadSpeakers(timeline, count, waveform.durationMs) : [];
  const paths = new Map<string | undefined, string>();
  barLevels(waveform?.peaks ?? [], count).forEach((level, bar) => {
    const height = level * (HEIGHT_PX - 4);
    const stroke = `M${(bar + 0.5) * BAR_PITCH_PX} ${(HEIGHT_PX - height) / 2}v${height}`;
    paths.set(leads[bar], (paths.get(leads[bar]) ?? "") + stroke);
  });
  return (
    <div className="waveform" ref={box}>
      {["ahead", "played"].map((part) => (
        <svg
          key={part}
          className={part}
          viewBox={`0 0 ${count * BAR_PITCH_PX} ${HEIGHT_PX}`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          {[...paths].map(([speaker, path]) => (
            <path key={speaker ?? ""} d={path} style={speaker === undefined ? undefined : voiceOf(speaker)} />
          ))}
        </svg>
      ))}
    </div>
  );
});

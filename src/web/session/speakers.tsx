import { Pencil } from "lucide-react";
import { type MouseEvent, type ReactNode, useMemo } from "react";
import { useRead } from "../connection/queries.ts";
import { duration } from "../ui/format.ts";
import { type Session, showLine, type Timeline, useOpenSession } from "./view.ts";

const LANE_STEPS = 240;

const lengthMsOf = ({ spans }: Timeline): number => spans.reduce((most, [, endMs]) => Math.max(most, endMs), 1);

/** Each speaker's share of each step of the session, as an SVG path. Its size is the same for any length of talk. */
function lanesOf(timeline: Timeline): string[] {
  const stepMs = lengthMsOf(timeline) / LANE_STEPS;
  const shares = timeline.speakers.map(() => new Float32Array(LANE_STEPS));
  for (const [startMs, endMs, speaker] of timeline.spans) {
    const [from, to] = [startMs / stepMs, endMs / stepMs];
    for (let step = Math.floor(from); step < Math.min(to, LANE_STEPS); step++) {
      shares[speaker][step] += Math.min(to, step + 1) - Math.max(from, step);
    }
  }
  const bar = (share: number, step: number): string => {
    const height = Math.min(1, 0.35 + 1.5 * share);
    return share > 0 ? `M${step} ${(1 - height) / 2}h1v${height}h-1z` : "";
  };
  return shares.map((lane) => Array.from(lane, bar).join(""));
}

export function Speakers({ session }: { session: Session }): ReactNode {
  const { sessionId, view, voiceOf } = useOpenSession();
  const timeline = useRead("get_timeline", { sessionId }).data;
  const lanes = useMemo(() => timeline && lanesOf(timeline), [timeline]);

  function goToTurn(event: MouseEvent, speaker: number): void {
    if (!timeline) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const atMs = ((event.clientX - left) / width) * lengthMsOf(timeline);
    const distances = timeline.spans.map(([startMs, endMs, who]) =>
      who === speaker ? Math.max(startMs - atMs, atMs - endMs) : Number.POSITIVE_INFINITY,
    );
    const nearest = distances.indexOf(distances.reduce((least, one) => Math.min(least, one)));
    view.setState({ seek: { toMs: timeline.spans[nearest][0], play: false } });
    showLine(view, nearest + 1);
  }

  return (
    <section className="speakers" aria-labelledby="speakers-heading">
      <h2 className="caption" id="speakers-heading">
        Speakers
      </h2>
      {session.speakers.length === 0 && <small>Nobody has spoken.</small>}
      {session.speakers.map(({ name, talkSeconds }) => {
        const index = timeline?.speakers.indexOf(name) ?? -1;
        return (
          <div className="speaker" key={name} style={voiceOf(name)}>
            <button
              type="button"
              aria-label={`Name or merge ${name}`}
              onClick={() => view.setState({ dialog: { kind: "name", speaker: name } })}
            >
              <bdi className="clip">{name}</bdi>
              <Pencil />
            </button>
            <small className="figures">{talkSeconds > 0 && duration(talkSeconds)}</small>
            {/* biome-ignore lint/a11y/useKeyWithClickEvents: by keyboard, the transcript and the player reach the same lines */}
            <svg
              className="lane"
              role="img"
              aria-label={`When ${name} spoke`}
              viewBox={`0 0 ${LANE_STEPS} 1`}
              preserveAspectRatio="none"
              onClick={(event) => index >= 0 && goToTurn(event, index)}
            >
              <path d={lanes?.[index]} />
            </svg>
          </div>
        );
      })}
    </section>
  );
}

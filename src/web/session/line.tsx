import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Ellipsis, Link2, MessageSquarePlus, Pencil, UserRound } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useState } from "react";
import { Link } from "wouter";
import { clock } from "../../contract/dates.ts";
import type { Segment } from "../../contract/fields.ts";
import { reading } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { copy } from "../ui/hand-over.ts";
import { Highlighted } from "../ui/highlighted.tsx";
import { Menu } from "../ui/menu.tsx";
import { RowWait } from "../ui/states.tsx";
import { Correction } from "./correction.tsx";
import { PAGE_SEGMENTS, pageHolding, useOpenSession, useView } from "./view.ts";

export function useSegment(segment: number): UseQueryResult<Segment | undefined> {
  return useQuery({
    ...reading("get_segments", pageHolding(useOpenSession().sessionId, segment)),
    select: (page): Segment | undefined => page.segments[(segment - 1) % PAGE_SEGMENTS],
  });
}

function LineNotes({ segment }: { segment: number }): ReactNode {
  const notes = useQuery({
    ...reading("get_session", { sessionId: useOpenSession().sessionId }),
    select: (session) => session.comments.filter((comment) => comment.segment === segment),
  }).data;
  return notes?.map((note) => (
    <div className="line-note" key={note.commentId} dir="auto">
      <span>
        {note.byAgent && <strong>{note.author}: </strong>}
        {note.text}
      </span>
    </div>
  ));
}

const minuteOf = (line: Segment): number => Math.floor(line.startMs / 60_000);

/** A long speech names its speaker and its time again each minute. */
const continues = (before: Segment | undefined, line: Segment): boolean =>
  before?.speaker === line.speaker && minuteOf(before) === minuteOf(line);

export const Line = memo(function Line({ segment, isStop }: { segment: number; isStop: boolean }) {
  const { sessionId, view, voiceOf } = useOpenSession();
  const query = useSegment(segment);
  const line = query.data;
  const before = useSegment(Math.max(1, segment - 1)).data;
  const isSpoken = useView((state) => state.spokenSegment === segment);
  const isTarget = useView((state) => state.target?.segment === segment);
  const isCorrecting = useView((state) => state.draft?.segment === segment);
  const matcher = useView((state) => state.matcher);
  const [isHovered, setHovered] = useState(false);
  if (!line)
    return (
      <div className="line-wait">
        <RowWait query={query} index={segment - 1} isStop={isStop} />
      </div>
    );

  const path = `/sessions/${sessionId}?segment=${segment}`;
  const innerTabIndex = isStop ? 0 : -1;
  const play = (): void => view.setState({ seek: { toMs: line.startMs, play: true, segment }, target: undefined });
  const correct = (): void => view.setState({ draft: { segment, text: line.text } });

  function onKeyDown(event: KeyboardEvent): void {
    const run = { Enter: play, e: correct }[event.key];
    if (!run || event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    run();
  }

  return (
    <article
      className="line"
      style={voiceOf(line.speaker)}
      data-row={segment - 1}
      data-target={isTarget || undefined}
      aria-current={isSpoken || undefined}
      tabIndex={innerTabIndex}
      onKeyDown={onKeyDown}
      onPointerMove={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {segment === 1 || !continues(before, line) ? (
        <button
          type="button"
          className="line-speaker clip"
          title="Name this speaker"
          tabIndex={innerTabIndex}
          onClick={() => view.setState({ dialog: { kind: "name", speaker: line.speaker } })}
        >
          {line.speaker}
        </button>
      ) : (
        <span className="unseen">{line.speaker}</span>
      )}
      <Link className="line-time figures" href={path} replace tabIndex={-1} onClick={play}>
        {clock(line.startMs)}
      </Link>
      {isCorrecting ? (
        <Correction line={line} />
      ) : (
        // biome-ignore lint/a11y/useKeyWithClickEvents: Enter on the line does the same
        <p dir="auto" onClick={() => getSelection()?.isCollapsed && play()}>
          <Highlighted text={line.text} ranges={matcher?.(line.text) ?? []} />
        </p>
      )}
      {/* Only a line that is pointed at or focused pays for a menu. */}
      {(isStop || isHovered) && (
        <Menu
          items={[
            { label: "Correct the text", icon: Pencil, run: correct },
            {
              label: "Change the speaker…",
              icon: UserRound,
              run: () => view.setState({ dialog: { kind: "reassign", line } }),
            },
            {
              label: "Add a note here…",
              icon: MessageSquarePlus,
              run: () => view.setState({ dialog: { kind: "note", line } }),
            },
            { label: "Copy a link to this line", icon: Link2, run: () => copy(location.origin + path, "Link") },
          ]}
        >
          <IconButton
            className="line-menu"
            label="Line actions"
            icon={Ellipsis}
            tabIndex={innerTabIndex}
            onPointerDown={(event) => event.currentTarget.focus()}
          />
        </Menu>
      )}
      <LineNotes segment={segment} />
    </article>
  );
});

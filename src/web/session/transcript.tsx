import { ArrowDown, AudioLines, Hourglass, LocateFixed, MessageSquareOff } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { clock } from "../../contract/dates.ts";
import { useRead } from "../connection/queries.ts";
import { useUnconfirmed } from "../connection/updates.ts";
import { Button } from "../ui/button.tsx";
import { useRoving } from "../ui/roving.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Line } from "./line.tsx";
import { pageHolding, type Session, useOpenSession, useView } from "./view.ts";

function useUnconfirmedRows(): ReturnType<typeof useUnconfirmed.getState>["rows"] {
  const { sessionId, rows } = useUnconfirmed();
  return sessionId === useOpenSession().sessionId ? rows : [];
}

function Unconfirmed({ context: isActive }: { context: boolean }): ReactNode {
  const rows = useUnconfirmedRows();
  return (
    <div className="transcript-end">
      {isActive &&
        rows.map((row) => (
          <div className="line unconfirmed" key={row.source}>
            <span className="line-speaker">{row.speaker}</span>
            <span className="line-time figures">{clock(row.startMs)}</span>
            <p dir="auto">
              <span className="unseen">Unconfirmed: </span>
              {row.text}
            </p>
          </div>
        ))}
    </div>
  );
}

const parts = { Header: () => <div className="transcript-start" />, Footer: Unconfirmed };

function Lines({ session, firstSegment }: { session: Session; firstSegment: number }): ReactNode {
  const { view } = useOpenSession();
  const { segmentCount, isActive } = session;
  const roving = useRoving(segmentCount, firstSegment - 1);
  const { list, setStop } = roving;
  const scroller = useRef<HTMLElement>(null);
  const target = useView((state) => state.target);
  const isFollowing = useView((state) => state.isFollowing && !state.draft);
  const spoken = useView((state) => state.spokenSegment);
  const isPlaying = useView((state) => state.isPlaying);

  useEffect(() => {
    if (!target) return;
    list.current?.scrollToIndex({ index: target.segment - 1, align: "center" });
    setStop(target.segment - 1);
  }, [list, setStop, target]);
  useEffect(() => {
    if (spoken && isFollowing) list.current?.scrollIntoView({ index: spoken - 1, align: "center" });
  }, [list, spoken, isFollowing]);

  const toEnd = (): void => scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  function letGo(): void {
    const { scrollHeight = 0, clientHeight = 0 } = scroller.current ?? {};
    if (scrollHeight > clientHeight) view.setState({ isFollowing: false });
  }
  function followFromEnd({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (isActive && scrollHeight - clientHeight - scrollTop < 1) view.setState({ isFollowing: true });
  }

  return (
    <>
      <div
        className="rows"
        tabIndex={-1}
        {...roving.keys}
        onKeyDownCapture={(event) => /^(Arrow(Up|Down)|Page|Home)/.test(event.key) && letGo()}
        onWheel={(event) => (event.deltaY < 0 || !isActive) && letGo()}
        onTouchMove={() => letGo()}
        onPointerDown={(event) => event.target === scroller.current && letGo()}
      >
        <Virtuoso
          ref={list}
          scrollerRef={(element) => {
            scroller.current = element as HTMLElement;
          }}
          tabIndex={-1}
          context={isActive}
          components={parts}
          totalCount={segmentCount}
          defaultItemHeight={64}
          increaseViewportBy={400}
          initialTopMostItemIndex={firstSegment > 1 ? { index: firstSegment - 1, align: "center" } : 0}
          rangeChanged={roving.rangeChanged}
          onScroll={(event) => followFromEnd(event.currentTarget)}
          totalListHeightChanged={() => isActive && isFollowing && requestAnimationFrame(toEnd)}
          itemContent={(index) => <Line segment={index + 1} isStop={index === roving.stop} />}
        />
      </div>
      {!isFollowing && (isActive || isPlaying) && (
        <Button
          className="follow"
          icon={isActive ? ArrowDown : LocateFixed}
          onClick={() => {
            view.setState({ isFollowing: true });
            if (isActive) toEnd();
          }}
        >
          {isActive ? "Jump to now" : "Follow the audio"}
        </Button>
      )}
    </>
  );
}

function Wordless({ session }: { session: Session }): ReactNode {
  if (session.isActive)
    return <Empty icon={AudioLines} title="Listening" text="Words appear here as they are spoken." />;
  if (session.isTranscribing)
    return <Empty icon={Hourglass} title="Transcribing" text="The audio is saved, and the text is on its way." />;
  return <Empty icon={MessageSquareOff} title="No speech" text="Nobody was heard speaking in this session." />;
}

export function Transcript({ session }: { session: Session }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const [wanted] = useState(() => view.getState().target?.segment ?? (session.isActive ? session.segmentCount : 1));
  const firstSegment = Math.max(1, Math.min(wanted, session.segmentCount));
  const firstPage = useRead("get_segments", pageHolding(sessionId, firstSegment));
  const hasWords = useUnconfirmedRows().length * Number(session.isActive) + session.segmentCount > 0;
  return (
    <section className="transcript" aria-label="Transcript">
      {hasWords ? (
        <Loaded query={firstPage}>{() => <Lines session={session} firstSegment={firstSegment} />}</Loaded>
      ) : (
        <Wordless session={session} />
      )}
    </section>
  );
}

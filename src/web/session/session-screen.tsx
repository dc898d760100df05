import { FileQuestion } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { ProductError } from "../../contract/errors.ts";
import { useOpenedMatch } from "../browse/search.ts";
import { useRead } from "../connection/queries.ts";
import { LiveBar } from "../live/live-bar.tsx";
import { useLive } from "../live/status.ts";
import { Back } from "../shell/back.tsx";
import { matcherOf } from "../ui/matches.ts";
import { Empty, Failed, Skeleton } from "../ui/states.tsx";
import { SessionDialogs } from "./dialogs.tsx";
import { Header } from "./header.tsx";
import { NoteForm, Notes } from "./notes.tsx";
import { Player } from "./player.tsx";
import { Speakers } from "./speakers.tsx";
import { Transcript } from "./transcript.tsx";
import { openSession, pageHolding, type Session, SessionContext, showLine, useOpenSession, useView } from "./view.ts";
import "./session.css";
import "./transcript.css";
import "./player.css";

function useLinkedSegment(): number | undefined {
  const segment = Number(useSearchParams()[0].get("segment"));
  return Number.isSafeInteger(segment) && segment > 0 ? segment : undefined;
}

function Panes({ session }: { session: Session }): ReactNode {
  const { view } = useOpenSession();
  const shown = useView((state) => state.pane);
  const live = useLive();
  const isLive = live?.sessionId === session.sessionId;
  const names = {
    transcript: "Transcript",
    notes: session.commentCount > 0 ? `Notes (${session.commentCount})` : "Notes",
    speakers: "Speakers",
  };
  return (
    <>
      <div className="switcher">
        {(["transcript", "notes", "speakers"] as const).map((pane) => (
          <button type="button" key={pane} aria-pressed={pane === shown} onClick={() => view.setState({ pane })}>
            {names[pane]}
          </button>
        ))}
      </div>
      <div className="panes" data-pane={shown}>
        <Transcript session={session} />
        <div className="margin">
          <Speakers session={session} />
          <Notes session={session} />
        </div>
      </div>
      {isLive && (
        <LiveBar live={live}>
          <NoteForm placeholder="Add a note at this moment" segment={session.segmentCount || undefined} />
        </LiveBar>
      )}
      {session.hasAudio && !session.isActive && <Player session={session} />}
    </>
  );
}

function Opened({ session }: { session: Session }): ReactNode {
  const segment = useLinkedSegment();
  const match = useOpenedMatch();
  const [opened] = useState(() => openSession(session, segment ? { target: { segment }, isFollowing: false } : {}));
  useEffect(() => {
    if (segment) showLine(opened.view, segment);
    opened.view.setState({
      matcher: match.sessionId === opened.sessionId ? matcherOf(match.terms, { wholeWords: true }) : undefined,
    });
  }, [opened, segment, match]);
  return (
    <SessionContext value={opened}>
      <div className="session">
        <Header session={session} />
        <Panes session={session} />
      </div>
      <SessionDialogs session={session} />
    </SessionContext>
  );
}

export function SessionScreen({ sessionId }: { sessionId: string }): ReactNode {
  const session = useRead("get_session", { sessionId });
  // Asked for now, so that the first lines arrive together with the session.
  useRead("get_segments", pageHolding(sessionId, useLinkedSegment() ?? 1));
  if (session.error instanceof ProductError && session.error.code === "not_found") {
    return (
      <Empty
        icon={FileQuestion}
        title="This session is not here"
        text="It was deleted, or the link is to another library."
      >
        <Link href="/" className="button">
          Back to the library
        </Link>
      </Empty>
    );
  }
  if (session.data) return <Opened session={session.data} />;
  return (
    <div className="session unopened">
      <header className="session-bar">
        <Back />
        {session.isPending && <Skeleton lines={1} />}
      </header>
      {session.isError ? <Failed query={session} /> : <Skeleton lines={9} />}
    </div>
  );
}

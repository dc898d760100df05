import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Inbox, Lock, SearchX } from "lucide-react";
import { memo, type ReactNode, useLayoutEffect, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { Link, useRoute } from "wouter";
import { counted, day, duration, period, withinPeriod } from "../ui/format.ts";
import { Highlighted } from "../ui/highlighted.tsx";
import { useRoving } from "../ui/roving.ts";
import { Empty, Loaded, Problem, RowWait } from "../ui/states.tsx";
import { PAGE_ROWS, type Result, type ResultPage, resultPage, type Search, useOpenedMatch } from "./search.ts";

function useResult(search: Search, index: number): UseQueryResult<Result | null> {
  const select = (page: ResultPage): Result | null => page.sessions[index % PAGE_ROWS] ?? null;
  return useQuery({ ...resultPage(search, Math.floor(index / PAGE_ROWS)), select });
}

const Entry = memo(function Entry({ search, index, isStop }: { search: Search; index: number; isStop: boolean }) {
  const query = useResult(search, index);
  const row = query.data;
  const before = useResult(search, Math.max(0, index - 1)).data;
  const [isOpen] = useRoute(`/sessions/${row?.sessionId}`);
  if (!row)
    return (
      <div className="entry-wait">{row === undefined && <RowWait query={query} index={index} isStop={isStop} />}</div>
    );

  const { sessionId, excerpt = "", highlights = [], startedAt } = row;
  const isByDate = row.excerpt === undefined;
  const startsPeriod = isByDate && (index === 0 || (before && period(before.startedAt) !== period(startedAt)));
  const terms = highlights.map(({ start, end }) => excerpt.slice(start, end));
  const isTitle = row.matchedIn === "title" && excerpt === row.title;
  return (
    <>
      {startsPeriod && <h2 className="caption period">{period(startedAt)}</h2>}
      <Link
        className="entry"
        href={`/sessions/${sessionId}${row.segment ? `?segment=${row.segment}` : ""}`}
        data-row={index}
        tabIndex={isStop ? 0 : -1}
        aria-current={isOpen ? "page" : undefined}
        onClick={() => useOpenedMatch.setState({ sessionId, terms })}
      >
        <span className="entry-title">
          <bdi className="clip">{isTitle ? <Highlighted text={excerpt} ranges={highlights} /> : row.title}</bdi>
          {row.private && <Lock role="img" aria-label="Private" />}
          {row.isActive && <span className="on-air" role="img" aria-label="Recording" />}
        </span>
        <small className="clip">
          {[
            isByDate ? withinPeriod(startedAt) : day(startedAt),
            row.isActive ? "Recording" : row.durationSeconds > 0 && duration(row.durationSeconds),
            row.speakers.map((speaker) => speaker.name).join(", "),
          ]
            .filter(Boolean)
            .join(" · ")}
        </small>
        {excerpt && !isTitle && <Excerpt text={excerpt} ranges={highlights} />}
      </Link>
    </>
  );
});

// So much may stand before the first match for it to be within the lines that are shown.
const LEAD_CHARS = 44;

function Excerpt({ text, ranges }: { text: string; ranges: { start: number; end: number }[] }): ReactNode {
  const first = ranges[0]?.start ?? 0;
  const cut = first > LEAD_CHARS ? Math.min(first, text.indexOf(" ", first - LEAD_CHARS) + 1 || first) : 0;
  const moved = ranges.map(({ start, end }) => ({ start: start - cut, end: end - cut }));
  return (
    <span className="excerpt" dir="auto">
      {cut > 0 && "…"}
      <Highlighted text={text.slice(cut)} ranges={moved} />
    </span>
  );
}

function Entries({ search, count }: { search: Search; count: number }): ReactNode {
  const roving = useRoving(count);
  const { list, setStop } = roving;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new search starts at the top
  useLayoutEffect(() => {
    list.current?.scrollTo({ top: 0 });
    setStop(0);
  }, [search]);
  return (
    <div className="rows" tabIndex={-1} {...roving.keys}>
      <Virtuoso
        ref={roving.list}
        tabIndex={-1}
        totalCount={count}
        defaultItemHeight={58}
        increaseViewportBy={300}
        rangeChanged={roving.rangeChanged}
        itemContent={(index) => <Entry search={search} index={index} isStop={index === roving.stop} />}
      />
    </div>
  );
}

export function SessionList({ search }: { search: Search }): ReactNode {
  const firstPage = useQuery({ ...resultPage(search, 0), placeholderData: keepPreviousData });
  // The old results stay until the new ones arrive, so that typing never flashes an empty list.
  const [shown, setShown] = useState(search);
  if (shown !== search && !firstPage.isPlaceholderData) setShown(search);
  const isNarrowed = shown.text.trim() !== "" || Object.values(shown.filters).some(Boolean);
  return (
    <Loaded query={firstPage}>
      {({ totalCount, unavailableSessionCount, correctedQuery }) => (
        <>
          <p className={isNarrowed && totalCount > 0 ? "caption period found" : "unseen"} role="status">
            {counted(totalCount, "session")}
            {correctedQuery && ` for “${correctedQuery.replace(/\*$/, "")}”`}
          </p>
          {unavailableSessionCount > 0 && (
            <Problem
              text={`${counted(unavailableSessionCount, "session")} could not be read. Check the library under Settings, Storage.`}
            />
          )}
          {totalCount > 0 && <Entries search={shown} count={totalCount} />}
          {totalCount === 0 && isNarrowed && (
            <Empty icon={SearchX} title="Nothing found" text="Try fewer words, or remove a filter." />
          )}
          {totalCount === 0 && !isNarrowed && (
            <Empty icon={Inbox} title="No sessions yet" text="Recordings and imports appear here." />
          )}
        </>
      )}
    </Loaded>
  );
}

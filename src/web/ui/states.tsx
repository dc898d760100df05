import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Progress } from "../../contract/progress.ts";
import { Button } from "./button.tsx";
import { amount } from "./format.ts";

/** The app's messages put commands in backticks. */
export function Message({ text }: { text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no identity but their place
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Problem({ text }: { text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <p className="problem" role="alert">
      <CircleAlert />
      <span>
        <Message text={text} />
      </span>
    </p>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>
        <Message text={text} />
      </p>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}

export function Skeleton({ lines = 3 }: { lines?: number }): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {[...Array(lines).keys()].map((line) => (
        <span key={line} />
      ))}
    </div>
  );
}

/** Stands for a row of a long list until its page arrives. */
export function RowWait({
  query,
  index,
  isStop,
}: {
  query: UseQueryResult;
  index: number;
  isStop: boolean;
}): ReactNode {
  if (!query.error) return <Skeleton lines={2} />;
  return (
    <small className="row-failed" title={query.error.message}>
      This could not be loaded.{" "}
      <button
        type="button"
        className="link"
        data-row={index}
        tabIndex={isStop ? 0 : -1}
        onClick={() => query.refetch()}
      >
        Try again
      </button>
    </small>
  );
}

export function Failed({ query }: { query: UseQueryResult }): ReactNode {
  return (
    <Empty icon={CircleAlert} title="This could not be loaded" text={query.error?.message ?? ""}>
      <Button onClick={() => query.refetch()}>Try again</Button>
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** Shows what was last read for as long as there is any, also while the app is away. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.isError ? <Failed query={query} /> : <Skeleton />;
}

export function ProgressTrack({ label, done, total }: { label: string; done?: number; total?: number }): ReactNode {
  return <progress aria-label={label} max={total} value={total ? done : undefined} />;
}

export function ProgressBar({ progress, waiting }: { progress: Progress | undefined; waiting: string }): ReactNode {
  const label = progress?.label ?? waiting;
  return (
    <div className="progress">
      <ProgressTrack {...progress} label={label} />
      <span>{label}</span>
      <span className="figures">{progress && amount(progress)}</span>
    </div>
  );
}

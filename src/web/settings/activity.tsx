import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { OutputOf } from "../../contract/operations.ts";
import { useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { type Choice, Select } from "../ui/fields.tsx";
import { moment } from "../ui/format.ts";
import { Loaded } from "../ui/states.tsx";
import { Group, Row } from "./group.tsx";

const PAGE_ROWS = 25;

type Entry = OutputOf<"get_activity">["activity"][number];

const actions: Record<string, string> = {
  get_status: "Check the status",
  live_transcript: "Follow the recording",
  list_sessions: "List sessions",
  search_sessions: "Search",
  search_passages: "Search",
  read_transcript: "Read the transcript",
  get_session: "Read the details and notes",
  list_speakers: "List speakers",
  start_recording: "Start recording",
  stop_recording: "Stop recording",
  update_session: "Rename or tag",
  add_comment: "Add a note",
  name_speaker: "Name a speaker",
  delete_session: "Delete a session",
  delete_audio: "Delete the audio",
  forget_speaker: "Forget a speaker",
};

const outcomes: Record<Entry["outcome"], [label: string, tone: string]> = {
  read: ["Read", ""],
  succeeded: ["Done", "good"],
  running: ["Running", ""],
  refused: ["Refused", "bad"],
  failed: ["Failed", "bad"],
  unknown: ["Outcome unknown", "warning"],
};

function EntryRow({ entry: { at, client, tool, sessionId, title, outcome } }: { entry: Entry }): ReactNode {
  const [word, tone] = outcomes[outcome];
  const target = title ? (
    <Link className="link" href={`/sessions/${sessionId}`}>
      {title}
    </Link>
  ) : (
    sessionId && <span className="muted">Deleted session</span>
  );
  const caution = outcome === "unknown" ? " · The app stopped midway, so check whether this happened." : "";
  return (
    <Row
      label={
        <span>
          {actions[tool] ?? tool}
          {target && <>: {target}</>}
        </span>
      }
      hint={`${client} · ${moment(at)}${caution}`}
    >
      <span className={`badge ${tone}`}>{word}</span>
    </Row>
  );
}

export function Activity(): ReactNode {
  const [{ clientId, offset }, show] = useState({ clientId: "", offset: 0 });
  const clients = useRead("list_clients", {}).data?.clients.map(({ id, name }): Choice => [id, name]) ?? [];
  const page = useRead(
    "get_activity",
    { limit: PAGE_ROWS, offset, clientId: clientId || undefined },
    { keepPrevious: true },
  );
  const turn = (pages: number): void => show({ clientId, offset: offset + pages * PAGE_ROWS });
  return (
    <Group title="Activity" note="What each app read and changed.">
      {(clients.length > 1 || offset > 0 || page.data?.hasMore) && (
        <div className="row">
          <Select
            aria-label="Whose activity"
            value={clientId}
            choices={[["", "All apps"], ...clients]}
            onChange={(id) => show({ clientId: id, offset: 0 })}
          />
          {(offset > 0 || page.data?.hasMore) && (
            <div className="actions">
              <Button disabled={offset === 0} onClick={() => turn(-1)}>
                Newer
              </Button>
              <Button disabled={!page.data?.hasMore} onClick={() => turn(1)}>
                Older
              </Button>
            </div>
          )}
        </div>
      )}
      <Loaded query={page}>
        {({ activity }) =>
          activity.length === 0 ? (
            <Row hint="No app has read or changed anything yet." />
          ) : (
            // biome-ignore lint/suspicious/noArrayIndexKey: entries have no id, and rows keep no state
            activity.map((entry, index) => <EntryRow key={index} entry={entry} />)
          )
        }
      </Loaded>
    </Group>
  );
}

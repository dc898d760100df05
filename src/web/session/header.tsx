import { useIsMutating } from "@tanstack/react-query";
import { Copy, Download, Ellipsis, Lock, LockOpen, RefreshCw, TextSearch, Trash2, VolumeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "../../contract/limits.ts";
import { useAction, useRead } from "../connection/queries.ts";
import { useStatus } from "../live/status.ts";
import { Back } from "../shell/back.tsx";
import { IconButton } from "../ui/button.tsx";
import { Chips, Input, isEnter } from "../ui/fields.tsx";
import { duration, moment } from "../ui/format.ts";
import { copy } from "../ui/hand-over.ts";
import { Menu } from "../ui/menu.tsx";
import { useShortcut } from "../ui/shortcuts.ts";
import { exportItems } from "./exports.ts";
import { Find } from "./find.tsx";
import { type Session, type SessionDialog, useOpenSession } from "./view.ts";

function Title({ session: { sessionId, title } }: { session: Session }): ReactNode {
  const [draft, setDraft] = useState<string>();
  const rename = useAction("update_session");
  function save(): void {
    if (draft?.trim() && draft !== title) rename.mutate({ sessionId, title: draft });
    setDraft(undefined);
  }
  return (
    <h1 className="grow">
      <Input
        className="title"
        aria-label="Title"
        dir="auto"
        maxLength={limits.titleChars}
        value={draft ?? (rename.isPending ? rename.variables.title : title)}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={save}
        onKeyDown={(event) => {
          if (isEnter(event)) save();
          if (event.key === "Escape") setDraft(undefined);
        }}
      />
    </h1>
  );
}

function Tags({ session: { sessionId, tags } }: { session: Session }): ReactNode {
  const update = useAction("update_session");
  return (
    <Chips
      label="Add a tag"
      values={(update.isPending && update.variables.tags) || tags}
      suggestions={useRead("list_tags", {}).data?.tags.map(({ tag }) => tag)}
      onChange={(changed) => update.mutate({ sessionId, tags: changed })}
    />
  );
}

function Menus({ session }: { session: Session }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const setPrivate = useAction("set_private");
  const copyText = useAction("export_session", { onDone: ({ text }) => copy(text, "Transcript") });
  const ask = (dialog: SessionDialog) => () => view.setState({ dialog });
  const hasFinishedAudio = session.hasAudio && !session.isActive;
  return (
    <>
      <Menu items={exportItems({ sessionId, hasAudio: hasFinishedAudio })}>
        <IconButton label="Export" icon={Download} />
      </Menu>
      <Menu
        items={[
          { label: "Copy the transcript", icon: Copy, run: () => copyText.mutate({ sessionId, format: "txt" }) },
          {
            label: session.private ? "Show to AI apps" : "Make private",
            icon: session.private ? LockOpen : Lock,
            run: () => setPrivate.mutate({ sessionId, private: !session.private }),
          },
          hasFinishedAudio && { label: "Transcribe again…", icon: RefreshCw, run: ask({ kind: "transcribe_again" }) },
          hasFinishedAudio && {
            label: "Delete the audio…",
            icon: VolumeOff,
            danger: true,
            run: ask({ kind: "delete_audio" }),
          },
          !session.isActive && {
            label: "Delete the session…",
            icon: Trash2,
            danger: true,
            run: ask({ kind: "delete_session" }),
          },
        ]}
      >
        <IconButton label="More" icon={Ellipsis} />
      </Menu>
    </>
  );
}

export function Header({ session }: { session: Session }): ReactNode {
  const { view } = useOpenSession();
  // Counts the requests, so that asking again returns the focus to the field.
  const [finds, setFinds] = useState(0);
  function find(): void {
    view.setState({ pane: "transcript" });
    setFinds(finds + 1);
  }
  useShortcut("find", find);
  const status = useStatus().data;
  // The app keeps the old transcript, and calls the session complete, until the new one is whole.
  const isRedoing =
    useIsMutating({
      mutationKey: ["transcribe_again"],
      predicate: ({ state }) => (state.variables as { sessionId: string }).sessionId === session.sessionId,
    }) > 0;
  const hasLength = !session.isActive && session.durationSeconds > 0;
  return (
    <header className="session-header">
      <div className="session-bar">
        <Back />
        <Title session={session} />
        <IconButton label="Find in this transcript" icon={TextSearch} onClick={find} />
        <Menus session={session} />
      </div>
      <div className="session-facts">
        <span>
          {moment(session.startedAt)}
          {hasLength && ` · ${duration(session.durationSeconds)}`}
        </span>
        {(isRedoing || session.isTranscribing || (session.isActive && status?.isFinishing)) && (
          <span className="badge good">Transcribing…</span>
        )}
        {session.private && (
          <span className="badge warning">
            <Lock />
            Private: hidden from AI apps
          </span>
        )}
        <Tags session={session} />
      </div>
      {finds > 0 && <Find requests={finds} onClose={() => setFinds(0)} />}
    </header>
  );
}

import { ArrowUp, Bot, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { clock } from "../../contract/dates.ts";
import type { Comment } from "../../contract/fields.ts";
import { limits } from "../../contract/limits.ts";
import { useAction } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { TextArea } from "../ui/fields.tsx";
import { moment } from "../ui/format.ts";
import { useShortcut } from "../ui/shortcuts.ts";
import { useSegment } from "./line.tsx";
import { type Session, showLine, useOpenSession, useView, type View } from "./view.ts";

/** The note belongs to the `segment` at which typing began, since the talk moves on meanwhile. */
export function NoteForm({ placeholder, segment }: { placeholder: string; segment?: number }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const draft = useView((state) => state.note);
  const setDraft = (note: View["note"]): void => view.setState({ note });
  const add = useAction("add_comment");
  // The field empties at once, for the next note. One that was not stored comes back.
  function save(): void {
    if (!draft.text.trim()) return;
    setDraft({ text: "" });
    add
      .mutateAsync({ sessionId, ...draft })
      .catch(() => setDraft({ ...draft, text: `${draft.text}\n${view.getState().note.text}`.trim() }));
  }
  const field = useRef<HTMLTextAreaElement>(null);
  useShortcut("note", () => {
    if (field.current?.closest(".notes")) flushSync(() => view.setState({ pane: "notes" }));
    field.current?.focus();
  });
  return (
    <form
      className="note-form"
      onSubmit={(event) => {
        event.preventDefault();
        save();
      }}
    >
      <TextArea
        ref={field}
        aria-label={placeholder}
        placeholder={placeholder}
        dir="auto"
        maxLength={limits.commentChars}
        value={draft.text}
        onChange={(event) => setDraft({ text: event.target.value, segment: draft.text ? draft.segment : segment })}
        onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
      />
      {draft.text.trim() && <IconButton type="submit" tone="primary" label="Save the note" icon={ArrowUp} />}
    </form>
  );
}

function Place({ segment }: { segment: number }): ReactNode {
  const { view } = useOpenSession();
  const line = useSegment(segment).data;
  return (
    line && (
      <button type="button" className="link figures" onClick={() => showLine(view, segment)}>
        at {clock(line.startMs)}
      </button>
    )
  );
}

function Note({ note, onDelete }: { note: Comment; onDelete(): void }): ReactNode {
  return (
    <li className="note">
      <header>
        {note.byAgent && <Bot role="img" aria-label="Written by an AI app" />}
        <strong className="clip">{note.byAgent ? note.author : "You"}</strong>
        {note.segment ? <Place segment={note.segment} /> : <span className="clip">{moment(note.createdAt)}</span>}
        <IconButton label="Delete the note" icon={Trash2} onClick={onDelete} />
      </header>
      <p dir="auto">{note.text}</p>
    </li>
  );
}

export function Notes({ session: { sessionId, comments, isActive } }: { session: Session }): ReactNode {
  const [commentId, setDoomed] = useState<string>();
  return (
    <section className="notes" aria-labelledby="notes-heading">
      <h2 className="caption" id="notes-heading">
        Notes
      </h2>
      {comments.length === 0 && <small>Your notes, and recaps that an AI app saves, appear here.</small>}
      {comments.length > 0 && (
        <ul>
          {comments.map((note) => (
            <Note key={note.commentId} note={note} onDelete={() => setDoomed(note.commentId)} />
          ))}
        </ul>
      )}
      {!isActive && <NoteForm placeholder="Add a note" />}
      {commentId && (
        <Confirm
          title="Delete this note?"
          verb="Delete"
          operation="delete_comment"
          input={{ sessionId, commentId }}
          onClose={() => setDoomed(undefined)}
        >
          This cannot be undone.
        </Confirm>
      )}
    </section>
  );
}

import { type ReactNode, useEffect, useRef } from "react";
import type { Segment } from "../../contract/fields.ts";
import { limits } from "../../contract/limits.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { TextArea } from "../ui/fields.tsx";
import { useOpenSession, useView } from "./view.ts";

export function Correction({ line: { segment } }: { line: Segment }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const text = useView((state) => state.draft?.text ?? "");
  const correct = useAction("correct_segment");
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(limits.segmentChars, limits.segmentChars);
  }, []);

  function close(): void {
    field.current?.closest("article")?.focus();
    view.setState({ draft: undefined });
  }

  return (
    <form
      className="correction"
      onSubmit={(event) => {
        event.preventDefault();
        correct.mutate({ sessionId, segment, text }, { onSuccess: close });
      }}
    >
      <TextArea
        ref={field}
        aria-label="The line's text"
        dir="auto"
        required
        maxLength={limits.segmentChars}
        value={text}
        onChange={(event) => view.setState({ draft: { segment, text: event.target.value } })}
        onKeyDown={(event) => event.key === "Escape" && close()}
      />
      <div className="actions">
        <Button type="submit" tone="primary" busy={correct.isPending}>
          Save
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </form>
  );
}

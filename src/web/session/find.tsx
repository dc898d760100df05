import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { useRead } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { Input } from "../ui/fields.tsx";
import { matcherOf } from "../ui/matches.ts";
import { showLine, useOpenSession } from "./view.ts";

/** The browser's own find sees only the lines that are drawn. */
export function Find({ requests, onClose }: { requests: number; onClose(): void }): ReactNode {
  const { sessionId, view } = useOpenSession();
  const { data, isError } = useRead("get_segments", { sessionId });
  const segments = data?.segments;
  const [text, setText] = useState("");
  const [step, setStep] = useState(0);
  const term = useDeferredValue(text.trim());
  const matcher = useMemo(() => matcherOf([term]), [term]);
  const found = useMemo(() => segments?.filter((line) => matcher(line.text).length > 0) ?? [], [segments, matcher]);
  const place = ((step % found.length) + found.length) % found.length;
  const segment = found[place]?.segment;

  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (requests > 0) field.current?.select();
    field.current?.focus();
  }, [requests]);
  useEffect(() => {
    view.setState({ matcher });
    if (segment) showLine(view, segment);
    return () => view.setState({ matcher: undefined });
  }, [view, matcher, segment]);

  function close(): void {
    document.querySelector<HTMLElement>(".line[tabindex='0']")?.focus({ preventScroll: true });
    onClose();
  }

  return (
    <div className="search find">
      <Search />
      <Input
        ref={field}
        type="search"
        className="grow"
        aria-label="Find in this transcript"
        placeholder="Find in this transcript"
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setStep(0);
        }}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return;
          if (event.key === "Enter") setStep(step + (event.shiftKey ? -1 : 1));
          if (event.key === "Escape") close();
        }}
      />
      <small className="figures" role="status">
        {isError && !segments && "Could not be searched"}
        {term && segments && (segment ? `${place + 1} of ${found.length}` : "No match")}
      </small>
      <IconButton label="Previous match" icon={ChevronUp} onClick={() => setStep(step - 1)} />
      <IconButton label="Next match" icon={ChevronDown} onClick={() => setStep(step + 1)} />
      <IconButton label="Close find" icon={X} onClick={close} />
    </div>
  );
}

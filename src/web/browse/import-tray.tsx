import { fromEvent } from "file-selector";
import { CircleAlert, CircleCheck, Clock, FilePlus, X } from "lucide-react";
import { memo, type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { IconButton, Spinner } from "../ui/button.tsx";
import { counted } from "../ui/format.ts";
import { Empty, Message, ProgressBar } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";
import { type Import, importFiles, isUnfinished, removeImports, useImports } from "./imports.ts";

const icons = { waiting: Clock, running: Spinner, done: CircleCheck, failed: CircleAlert };

const Item = memo(function Item({ item }: { item: Import }) {
  const Icon = icons[item.state];
  const { name } = item.file;
  return (
    <li data-state={item.state}>
      <Icon />
      <div className="grow">
        <p className="clip">
          {item.sessionId ? (
            <Link className="link" href={`/sessions/${item.sessionId}`}>
              {name}
            </Link>
          ) : (
            name
          )}
        </p>
        {item.state === "running" && <ProgressBar progress={item.progress} waiting="Reading" />}
        {item.message && (
          <small>
            <Message text={item.message} />
          </small>
        )}
      </div>
      {isUnfinished(item) && <IconButton label={`Cancel ${name}`} icon={X} onClick={() => removeImports([item])} />}
    </li>
  );
});

export function ImportTray(): ReactNode {
  const all = useImports();
  if (all.length === 0) return null;
  const left = all.filter(isUnfinished).length;
  const failed = all.filter((one) => one.state === "failed").length;
  const outcome = [
    all.length > failed && `${counted(all.length - failed, "file")} imported`,
    failed > 0 && `${failed} failed`,
  ];
  return (
    <section className="tray" aria-label="Imports">
      <header>
        <strong role="status">
          {left > 0 ? `Importing ${counted(left, "file")}` : outcome.filter(Boolean).join(", ")}
        </strong>
        <IconButton label={left > 0 ? "Cancel all" : "Close"} icon={X} onClick={() => removeImports(all)} />
      </header>
      <ul>
        {all.map((item) => (
          <Item key={item.id} item={item} />
        ))}
      </ul>
    </section>
  );
}

async function takeDrop(event: DragEvent): Promise<void> {
  try {
    const files = (await fromEvent(event)) as File[];
    importFiles(files.filter(({ name }) => !name.startsWith(".")));
  } catch {
    toast("The browser could not read what was dropped. Choose the files with Import instead.", "problem");
  }
}

/** The whole window takes files and folders. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const ended = new AbortController();
    const hasFiles = (event: DragEvent): boolean => Boolean(event.dataTransfer?.types.includes("Files"));
    addEventListener("dragenter", (event) => setOver(hasFiles(event)), ended);
    addEventListener(
      "drop",
      (event) => {
        setOver(false);
        if (hasFiles(event)) void takeDrop(event);
      },
      ended,
    );
    return () => ended.abort();
  }, []);
  if (!isOver) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Import button is the way by keyboard
    <div className="drop-zone" onDragLeave={() => setOver(false)} onMouseMove={() => setOver(false)}>
      <Empty
        icon={FilePlus}
        title="Drop to import"
        text="Audio, video, or transcripts from Zoom, Teams, Otter and others."
      />
    </div>
  );
}

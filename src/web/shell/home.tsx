import { AudioLines, FilePlus, NotebookText, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { chooseFiles } from "../browse/imports.ts";
import { useRead } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { shortcuts } from "../ui/shortcuts.ts";
import { Empty } from "../ui/states.tsx";
import { Keys } from "./shortcut-list.tsx";

export function Home(): ReactNode {
  const sessions = useRead("list_sessions", { limit: 1 }).data;
  if (!sessions) return null;
  if (sessions.totalCount === 0) {
    return (
      <Empty
        icon={AudioLines}
        title="Ready for your first meeting"
        text="Start a recording when the call begins, or drop in audio, video or transcripts that you already have."
      >
        <Button icon={FilePlus} onClick={chooseFiles}>
          Import files
        </Button>
        <Link href="/welcome" className="button">
          <Sparkles />
          Check the set-up
        </Link>
      </Empty>
    );
  }
  return (
    <Empty icon={NotebookText} title="Choose a session" text="Or drop a recording or a transcript here to import it.">
      <ul className="shortcuts hints">
        {[shortcuts.record, shortcuts.search, shortcuts.help].map(({ keys, does }) => (
          <li key={keys}>
            {does.replace("these", "all")} <Keys keys={keys} />
          </li>
        ))}
      </ul>
    </Empty>
  );
}

import { KeyRound } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Redirect, useRoute } from "wouter";
import { useLink } from "../connection/client.ts";
import { useRead } from "../connection/queries.ts";
import { Repair } from "../settings/doctor.tsx";
import { Restore, useRestore } from "../settings/restore.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Unlock } from "../welcome/unlock.tsx";
import { Welcome } from "../welcome/welcome.tsx";
import { Approvals } from "./approvals.tsx";
import { OfflineBanner } from "./banners.tsx";
import { Shell } from "./shell.tsx";
import { TabTitle } from "./tab-title.tsx";
import "./shell.css";

function Screen(): ReactNode {
  const [isWelcome] = useRoute("/welcome");
  return (
    <Loaded query={useRead("get_app", {})}>
      {(app) => {
        if (isWelcome && app.library !== "locked") return <Welcome app={app} />;
        if (app.library === "setup_required") return <Redirect to="/welcome" replace />;
        return app.library === "ready" ? <Shell /> : <Unlock app={app} />;
      }}
    </Loaded>
  );
}

/** A file dropped anywhere else would replace the page. */
function useNoStrayDrops(): void {
  useEffect(() => {
    const refuse = (event: DragEvent): unknown => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    addEventListener("dragover", refuse);
    addEventListener("drop", refuse);
    return () => {
      removeEventListener("dragover", refuse);
      removeEventListener("drop", refuse);
    };
  }, []);
}

export function App(): ReactNode {
  useNoStrayDrops();
  const isRestoring = useRestore();
  if (useLink() === "signed_out") {
    return (
      <main className="pane">
        <h1 className="unseen">parrotscribe</h1>
        <Empty
          icon={KeyRound}
          title="This browser needs a new link"
          text="Run `parrotscribe` in a terminal to open your library. Each link works once, so that nobody else can use it."
        />
      </main>
    );
  }
  return (
    <>
      <TabTitle />
      <OfflineBanner />

      <Screen />

      {isRestoring && <Restore onClose={() => useRestore.setState(false)} />}
      <Repair />
      <Approvals />
      <Toasts />
    </>
  );
}

import { type ReactNode, useEffect, useRef, useState } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { DropZone, ImportTray } from "../browse/import-tray.tsx";
import { Sidebar } from "../browse/sidebar.tsx";
import { LiveCard, useRecordingShortcuts } from "../live/record-button.tsx";
import { useLive } from "../live/status.ts";
import { SessionScreen } from "../session/session-screen.tsx";
import { Settings } from "../settings/settings.tsx";
import { useShortcut } from "../ui/shortcuts.ts";
import { TroubleBanners } from "./banners.tsx";
import { Home } from "./home.tsx";
import { ShortcutList } from "./shortcut-list.tsx";

export function Shell(): ReactNode {
  const [path] = useLocation();
  const live = useLive();
  const [showsHelp, setShowsHelp] = useState(false);
  useShortcut("help", () => setShowsHelp(true));
  useRecordingShortcuts();

  // In a narrow window the pane that had the focus is hidden by now.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const isLost = document.activeElement === document.body || !document.activeElement?.checkVisibility();
    if (path !== "/" && isLost) main.current?.focus();
  }, [path]);

  return (
    <>
      <TroubleBanners />
      <div className="shell" data-home={path === "/" || undefined}>
        <Sidebar />
        <main className="pane" ref={main} tabIndex={-1}>
          {live && path !== `/sessions/${live.sessionId}` && <LiveCard live={live} />}

          <Switch>
            <Route path="/" component={Home} />
            <Route path="/sessions/:id">{({ id }) => <SessionScreen key={id} sessionId={id} />}</Route>
            <Route path="/settings/:section">{({ section }) => <Settings section={section} />}</Route>
            <Redirect to="/" replace />
          </Switch>
        </main>
      </div>
      <ImportTray />
      <DropZone />
      {showsHelp && <ShortcutList onClose={() => setShowsHelp(false)} />}
    </>
  );
}

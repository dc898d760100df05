import { useEffect } from "react";
import { useRead } from "../connection/queries.ts";
import logo from "../images/logo.svg";
import recording from "../images/recording.svg";
import { needsAction, useLive } from "../live/status.ts";

/** The browser writes titles to its history, so this never holds a session's title, a name or a query. */
export function TabTitle(): null {
  const live = useLive();
  const isAsked = Boolean(useRead("list_approvals", {}).data?.approvals.length);
  const state = live && (needsAction(live) ? "⚠ Recording: check audio" : "● Recording");
  useEffect(() => {
    document.title = [isAsked && "Approval needed", state, "parrotscribe"].filter(Boolean).join(" · ");
    document.querySelector("link[rel=icon]")?.setAttribute("href", state ? recording : logo);
  }, [isAsked, state]);
  return null;
}

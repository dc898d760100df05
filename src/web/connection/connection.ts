import type { AppEvent } from "../../contract/events.ts";
import { client, useLink } from "./client.ts";
import { renewResumeKey, resume, signInWithLink, usePass } from "./pass.ts";

const RETRY_MS = 1000;

/** After `online`, anything may have changed unseen. */
export type News = AppEvent | { type: "online" } | { type: "offline" };

/** Reads the event stream, and signs in again whenever it breaks. It ends only when the browser is signed out. */
async function relayEvents(publish: (news: News) => void): Promise<void> {
  while (useLink.getState() !== "signed_out") {
    if (useLink.getState() === "offline") {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (!(await resume())) continue;
      useLink.setState("online");
    }
    let isFirst = true;
    try {
      for await (const event of client.events()) {
        publish(isFirst ? { type: "online" } : event);
        isFirst = false;
      }
    } catch {
      // A stream that breaks and one that ends both mean that the app has gone.
    }
    publish({ type: "offline" });
  }
}

/** A browser allows six connections to an origin, so one tab holds the event stream and tells the others. */
export async function connect(onNews: (news: News) => void): Promise<void> {
  await signInWithLink();
  void renewResumeKey();

  function hear(news: News): void {
    if (useLink.getState() === "signed_out") return;
    if (news.type === "offline") useLink.setState("offline");
    if (news.type === "online") {
      // The app keeps only the newest keys, and this tab may stay open for weeks.
      if (usePass.getState().token !== keyedToken) void renewResumeKey();
      keyedToken = usePass.getState().token;
      useLink.setState("online");
    }
    onNews(news);
  }

  let keyedToken = usePass.getState().token;
  const tabs = new BroadcastChannel("news");
  tabs.onmessage = (message) => hear(message.data);
  void navigator.locks.request("events", () =>
    relayEvents((news) => {
      if (useLink.getState() !== "signed_out") tabs.postMessage(news);
      hear(news);
    }),
  );

  usePass.subscribe(() => useLink.getState() === "signed_out" && location.reload());
  // Pasting a new link into this tab changes only the fragment.
  addEventListener("hashchange", () => location.reload());
}

import { CircleStop, KeyRound, TriangleAlert, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useLink } from "../connection/client.ts";
import { useRead } from "../connection/queries.ts";
import { isTroubled, type Live, needsAction, sourceNames, useLive, useStatus } from "../live/status.ts";
import { Message } from "../ui/states.tsx";

export function OfflineBanner(): ReactNode {
  if (useLink() !== "offline") return null;
  return (
    <div className="banner warning" role="alert">
      <Unplug />
      <p>
        <strong>parrotscribe has stopped, and nothing is being recorded.</strong> Run <code>parrotscribe</code> to start
        it, and this page reconnects by itself.
      </p>
    </div>
  );
}

function SourceBanner({ live }: { live: Live }): ReactNode {
  const troubled = live.sources.filter(isTroubled);
  if (troubled.length === 0) return null;
  const gone = troubled.filter(({ health }) => health !== "silent").map(({ source }) => sourceNames[source]);
  const headline = gone.length > 1 ? "Nothing is being recorded." : gone[0] && `${gone[0]} is not being recorded.`;
  return (
    <div className={`banner ${needsAction(live) ? "bad" : "warning"}`} role="alert">
      <TriangleAlert />
      <p>
        <strong>{headline}</strong> <Message text={[...new Set(troubled.map(({ problem }) => problem))].join(" ")} />
      </p>
      <Link href="/settings/audio">Audio settings</Link>
    </div>
  );
}

/** Shown above every screen, because a meeting that is not heard cannot be repeated. */
export function TroubleBanners(): ReactNode {
  const live = useLive();
  const status = useStatus().data;
  const stopReason = status?.stopReason;
  const [dismissed, setDismissed] = useState<string>();
  if (dismissed && live) setDismissed(undefined);
  const needsCode = useRead("get_app", {}).data?.needsRecoveryCode;
  return (
    <>
      {live && <SourceBanner live={live} />}
      {stopReason && stopReason !== dismissed && (
        <div className="banner warning" role="alert">
          <CircleStop />
          <p>
            <Message text={stopReason} />
          </p>
          <button type="button" onClick={() => setDismissed(stopReason)}>
            Dismiss
          </button>
        </div>
      )}
      {status?.problem && !status.sources.some(({ problem }) => problem && status.problem?.includes(problem)) && (
        <div className="banner warning" role="alert">
          <TriangleAlert />
          <p>
            <Message text={status.problem} />
          </p>
        </div>
      )}
      {needsCode && (
        <div className="banner warning" role="status">
          <KeyRound />
          <p>Without a recovery code, a forgotten passphrase loses the whole library.</p>
          <Link href="/settings/security">Make a code</Link>
        </div>
      )}
    </>
  );
}

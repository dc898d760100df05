import { CircleStop, KeyRound, TriangleAlert, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useLink } from "../connection/client.ts";
import { useRead } from "../connection/queries.ts";
import { sourceNames, troubledSources, troubleOf, useLive, useStatus } from "../live/status.ts";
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
      {live &&
        troubledSources(live).map((source) => (
          <div className="banner bad" role="alert" key={source.source}>
            <TriangleAlert />
            <p>
              <strong>
                <Message text={source.problem ?? `${sourceNames[source.source]} ${troubleOf(source)}.`} />
              </strong>
            </p>
            <Link href="/settings/audio">Audio settings</Link>
          </div>
        ))}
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

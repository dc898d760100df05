import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Activity } from "./activity.tsx";
import { Advanced } from "./advanced.tsx";
import { Hosts } from "./hosts.tsx";

export function AiApps(): ReactNode {
  return (
    <>
      <Hosts />
      <details className="advanced">
        <summary>
          <ChevronRight />
          Advanced
        </summary>
        <Advanced />
      </details>
      <Activity />
    </>
  );
}

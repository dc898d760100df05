import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

/** Shown only in a narrow window, where the library and the open screen take turns. */
export function Back(): ReactNode {
  return (
    <Link href="/" className="button quiet icon back" aria-label="Back to the library">
      <ChevronLeft />
    </Link>
  );
}

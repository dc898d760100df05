import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { toClipboard } from "./hand-over.ts";

export function CopyButton({
  text,
  label = "Copy",
  icon = Copy,
}: {
  text: string;
  label?: string;
  icon?: LucideIcon;
}): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <Button
      icon={isCopied ? Check : icon}
      onClick={() => toClipboard(text).then(setCopied)}
      onBlur={() => setCopied(false)}
    >
      {isCopied ? "Copied" : label}
    </Button>
  );
}

/** Something that is shown once, to be copied. */
export function Secret({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="secret">
      <code>{text}</code>
      <div className="actions">
        <CopyButton text={text} />
        {children}
      </div>
    </div>
  );
}

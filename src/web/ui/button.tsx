import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  tone?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  /** Ignores presses, but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
}

export const Spinner = (): ReactNode => <LoaderCircle className="spinner" aria-hidden />;

export function Button({ tone, icon: Icon, busy, className = "", children, onClick, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${tone ?? ""} ${className}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button tone="quiet" className={`icon ${className}`} aria-label={label} title={label} {...rest} />;
}

import type { ReactNode } from "react";
import "./group.css";

export function Group({ title, note, children }: { title?: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="group">
      {title && <h2>{title}</h2>}
      {note && <small>{note}</small>}
      <div className="card">{children}</div>
    </section>
  );
}

interface RowProps {
  label?: ReactNode;
  hint?: ReactNode;
  /** Takes the whole width, under the rest. */
  below?: ReactNode;
  children?: ReactNode;
}

export function Row({ label, hint, below, children }: RowProps): ReactNode {
  return (
    <div className="row">
      {(label || hint) && (
        <div className="row-text">
          {label && <div className="row-label">{label}</div>}
          {hint && <small>{hint}</small>}
        </div>
      )}
      {children && <div className="actions">{children}</div>}
      {below && <div className="row-below">{below}</div>}
    </div>
  );
}

import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Form, type FormProps } from "../ui/form.tsx";
import "./welcome.css";

const STEP_COUNT = 5;

interface SheetProps extends FormProps {
  icon: LucideIcon;
  title: string;
  text: string;
  /** Its place in the first run, from 1. */
  step?: number;
  /** Stands outside the form, so it may hold forms of its own. */
  body?: ReactNode;
}

/** A screen with one task. */
export function Sheet({ icon: Icon, title, text, step, onSubmit, body, children }: SheetProps): ReactNode {
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    (main.current?.querySelector<HTMLElement>("[data-first]") ?? main.current?.querySelector("h1"))?.focus();
  }, []);
  return (
    <main className="sheet" ref={main}>
      <div className="sheet-content">
        <header>
          <span className="emblem">
            <Icon />
          </span>
          <h1 tabIndex={-1}>{title}</h1>
          <p className="muted">{text}</p>
        </header>
        {body && <div className="groups">{body}</div>}
        <Form onSubmit={onSubmit}>{children}</Form>
      </div>
      {step && (
        <div className="steps" role="img" aria-label={`Step ${step} of ${STEP_COUNT}`}>
          {[...Array(STEP_COUNT).keys()].map((index) => (
            <span key={index} data-here={index + 1 === step || undefined} />
          ))}
        </div>
      )}
    </main>
  );
}

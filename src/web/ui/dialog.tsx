import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import type { Progress } from "../../contract/progress.ts";
import { Button } from "./button.tsx";
import { Form, type FormProps } from "./form.tsx";
import { Problem, ProgressBar } from "./states.tsx";

interface DialogProps {
  title: string;
  role?: "alertdialog";
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. It starts on its first text field, or else on nothing that a key could press. */
export function Dialog({ title, role, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    dialog.showModal();
    const field = dialog.querySelector<HTMLInputElement>("[data-first]");
    (field ?? dialog).focus();
    field?.select();
    return () => dialog.close();
  }, []);
  return (
    <dialog ref={ref} role={role} aria-labelledby={titleId} tabIndex={-1} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}

interface FormDialogProps extends Omit<DialogProps, "role">, FormProps {
  verb: string;
  danger?: boolean;
  action: { isPending: boolean; error: Error | null; progress?: Progress };
  extra?: ReactNode;
}

export function FormDialog({ verb, danger, action, onSubmit, extra, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        {action.progress && <ProgressBar progress={action.progress} waiting="" />}
        <Problem text={action.error?.message} />
        <footer>
          {extra}
          <Button onClick={dialog.onClose}>{action.progress ? "Hide" : "Cancel"}</Button>
          <Button type="submit" tone={danger ? "danger" : "primary"} busy={action.isPending}>
            {verb}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

import type { ReactNode } from "react";
import type { InputOf, OperationName, OutputOf } from "../../contract/operations.ts";
import { useAction } from "../connection/queries.ts";
import { FormDialog } from "./dialog.tsx";

interface ConfirmProps<Name extends OperationName> {
  title: string;
  verb: string;
  operation: Name;
  input: InputOf<Name>;
  onClose(): void;
  onDone?(result: OutputOf<Name>): void;
  children: ReactNode;
}

/** Asks before an operation that cannot be undone. */
export function Confirm<Name extends OperationName>(props: ConfirmProps<Name>): ReactNode {
  const { operation, input, onDone, children, ...dialog } = props;
  const action = useAction(operation, {
    inline: true,
    onDone(result) {
      dialog.onClose();
      onDone?.(result);
    },
  });
  return (
    <FormDialog {...dialog} danger action={action} onSubmit={() => action.mutate(input)}>
      <p className="muted">{children}</p>
    </FormDialog>
  );
}

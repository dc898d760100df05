import { ChevronsUpDown, X } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";

// Without `autoComplete="off"`, a browser saves what is typed to disk, for its suggestions and its session restore.
export function Input({ suggestions, ...rest }: ComponentProps<"input"> & { suggestions?: string[] }): ReactNode {
  const listId = useId();
  return (
    <>
      <input className="input" autoComplete="off" list={suggestions && listId} {...rest} />
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** Enter, unless it adds a line or only confirms a word in an input method. */
export const isEnter = (event: KeyboardEvent): boolean =>
  event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;

/** Enter submits its form, and Shift+Enter adds a line. */
export function TextArea(props: ComponentProps<"textarea">): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    props.onKeyDown?.(event);
    if (!isEnter(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
  return <textarea className="input" autoComplete="off" rows={1} {...props} onKeyDown={onKeyDown} />;
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <div className="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export type Choice = readonly [value: string, label: string];

interface SelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  choices: readonly Choice[];
  onChange?(value: string): void;
}

export function Select({ choices, onChange, ...rest }: SelectProps): ReactNode {
  return (
    <span className="select">
      <select autoComplete="off" {...rest} onChange={(event) => onChange?.(event.target.value)}>
        {choices.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronsUpDown />
    </span>
  );
}

/** Adds a value that was set elsewhere, so that a list of usual choices never misreports it. */
export function including(choices: Choice[], value: string, label: string = value): Choice[] {
  return choices.some(([known]) => known === value) ? choices : [...choices, [value, label]];
}

export function Switch({
  label,
  on,
  disabled,
  onChange,
}: {
  label: string;
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  return (
    <button
      type="button"
      className="switch"
      role="switch"
      aria-label={label}
      aria-checked={on}
      disabled={disabled}
      onClick={() => onChange(!on)}
    />
  );
}

export function Chip({ text, onRemove }: { text: string; onRemove(): void }): ReactNode {
  return (
    <span className="chip">
      <bdi>{text}</bdi>
      <button type="button" aria-label={`Remove ${text}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}

interface ChipsProps {
  label: string;
  values: string[];
  suggestions?: string[];
  onChange(values: string[]): void;
}

/** A list of words. Enter or leaving the field adds what was typed, split at commas. */
export function Chips({ label, values, suggestions, onChange }: ChipsProps): ReactNode {
  function add(input: HTMLInputElement): void {
    const typed = input.value.split(",").flatMap((word) => word.trim() || []);
    input.value = "";
    if (typed.length > 0) onChange([...new Set([...values, ...typed])]);
  }
  return (
    <div className="chips">
      {values.map((value) => (
        <Chip key={value} text={value} onRemove={() => onChange(values.filter((other) => other !== value))} />
      ))}
      <Input
        className="chip-input"
        aria-label={label}
        placeholder={label}
        suggestions={suggestions?.filter((suggestion) => !values.includes(suggestion))}
        onBlur={(event) => add(event.currentTarget)}
        onKeyDown={(event) => {
          if (!isEnter(event)) return;
          event.preventDefault();
          add(event.currentTarget);
        }}
      />
    </div>
  );
}

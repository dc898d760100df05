import { type ReactNode, useId } from "react";

export function Check({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

interface ChoicesProps<Value extends string> {
  label: string;
  options: Record<Value, { label: string; hint: string }>;
  value: Value;
  onChange(value: Value): void;
}

export function Choices<Value extends string>({ label, options, value, onChange }: ChoicesProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label className="choice" key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>
            <strong>{options[option].label}</strong>
            <small>{options[option].hint}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

import type { ReactNode } from "react";
import { useRead } from "../connection/queries.ts";
import { type Choice, Field, Input, Select } from "../ui/fields.tsx";
import { type Search, useSearch } from "./search.ts";

const orders: Choice[] = [
  ["relevance", "Best match"],
  ["newest", "Newest"],
  ["oldest", "Oldest"],
];

export function Filters(): ReactNode {
  const { text, filters, sort } = useSearch();
  const people = useRead("list_speakers", {}).data?.speakers.map(({ name }): Choice => [name, name]) ?? [];
  const tags = useRead("list_tags", {}).data?.tags.map(({ tag }): Choice => [tag, tag]) ?? [];
  const set = (name: keyof Search["filters"], value: string): void =>
    useSearch.setState({ filters: { ...filters, [name]: value || undefined } });
  const dayField = (name: "since" | "until"): ReactNode => (
    <Input
      type="date"
      max="9999-12-31"
      value={filters[name] ?? ""}
      onChange={(event) => set(name, event.target.value)}
    />
  );
  return (
    <div className="filters">
      <Field label="Speaker">
        <Select
          value={filters.speaker ?? ""}
          choices={[["", "Anyone"], ...people]}
          onChange={(name) => set("speaker", name)}
        />
      </Field>
      <Field label="Tag">
        <Select value={filters.tag ?? ""} choices={[["", "Any"], ...tags]} onChange={(tag) => set("tag", tag)} />
      </Field>
      <Field label="From">{dayField("since")}</Field>
      <Field label="To">{dayField("until")}</Field>
      {text.trim() && (
        <Field label="Order">
          <Select
            value={sort}
            choices={orders}
            onChange={(order) => useSearch.setState({ sort: order as Search["sort"] })}
          />
        </Field>
      )}
    </div>
  );
}

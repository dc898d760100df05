import { FilePlus, ListFilter, Search, Settings, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Link, useLocation } from "wouter";
import { limits } from "../../contract/limits.ts";
import logo from "../images/logo.svg";
import { RecordButton } from "../live/record-button.tsx";
import { IconButton } from "../ui/button.tsx";
import { Chip, Input, isEnter } from "../ui/fields.tsx";
import { useShortcut } from "../ui/shortcuts.ts";
import { Filters } from "./filters.tsx";
import { chooseFiles } from "./imports.ts";
import { useSearch } from "./search.ts";
import { SessionList } from "./session-list.tsx";
import "./browse.css";

const filterWords: Record<string, string> = { speaker: "With", tag: "Tagged", since: "From", until: "To" };

function ActiveFilters(): ReactNode {
  const filters = useSearch((search) => search.filters);
  const active = Object.entries(filters).filter(([, value]) => value);
  if (active.length === 0) return null;
  return (
    <div className="chips">
      {active.map(([name, value]) => (
        <Chip
          key={name}
          text={`${filterWords[name]} ${value}`}
          onRemove={() => useSearch.setState({ filters: { ...filters, [name]: undefined } })}
        />
      ))}
    </div>
  );
}

export function Sidebar(): ReactNode {
  const search = useSearch();
  const [path, navigate] = useLocation();
  const [showsFilters, setShowsFilters] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  useShortcut("search", () => {
    if (!field.current?.checkVisibility()) flushSync(() => navigate("/"));
    field.current?.focus();
    field.current?.select();
  });

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.nativeEvent.isComposing) return;
    const first = event.currentTarget.closest("nav")?.querySelector<HTMLElement>("[data-row][tabindex='0']");
    if (event.key === "Escape") useSearch.setState({ text: "" });
    if (isEnter(event)) first?.click();
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    first?.focus();
  }

  return (
    <nav className="sidebar" aria-label="Library">
      <header>
        <img src={logo} alt="" width={22} height={22} />
        <span className="grow">parrotscribe</span>
        <IconButton label="Import files" icon={FilePlus} onClick={chooseFiles} />
        <Link
          href="/settings/ai-apps"
          className="button quiet icon"
          aria-label="Settings"
          title="Settings"
          aria-current={path.startsWith("/settings") ? "page" : undefined}
        >
          <Settings />
        </Link>
      </header>
      <div className="sidebar-tools">
        <RecordButton />
        <search className="search">
          <Search />
          <Input
            ref={field}
            type="search"
            className="grow"
            aria-label="Search the library"
            placeholder="Search"
            maxLength={limits.queryChars - 1}
            value={search.text}
            onChange={(event) => useSearch.setState({ text: event.target.value })}
            onKeyDown={onKeyDown}
          />
          {search.text && (
            <IconButton
              label="Clear the search"
              icon={X}
              tabIndex={-1}
              onClick={() => useSearch.setState({ text: "" })}
            />
          )}
          <IconButton
            label="Filters"
            icon={ListFilter}
            aria-expanded={showsFilters}
            onClick={() => setShowsFilters(!showsFilters)}
          />
        </search>
        {showsFilters ? <Filters /> : <ActiveFilters />}
      </div>
      <SessionList search={search} />
    </nav>
  );
}

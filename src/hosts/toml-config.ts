import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { type ConfigFormat, type Entry, isEntry, lineEndOf } from "./config-format.ts";

const read = (text: string): AST.TOMLProgram => parseTOML(text, { tomlVersion: "1.1" });

const keyOf = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
const pairsOf = (table: Entry): string[] =>
  Object.entries(table).map(([key, value]) => `${keyOf(key)} = ${render(value)}`);

/** JSON's strings, numbers and booleans are also TOML's. */
function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  return isEntry(value) ? `{ ${pairsOf(value).join(", ")} }` : JSON.stringify(value);
}

/** Every table and pair that defines a part of `section.name`, in order. */
function partsOf(text: string, section: string, name: string): AST.TOMLNode[] {
  const isOurs = (path: (string | number)[]): boolean => path[0] === section && path[1] === name;
  return read(text).body[0].body.flatMap((node): AST.TOMLNode[] => {
    if (node.type === "TOMLKeyValue") return isOurs(getStaticTOMLValue(node.key)) ? [node] : [];
    if (isOurs(node.resolvedKey)) return [node];
    return node.body.filter((pair) => isOurs([...node.resolvedKey, ...getStaticTOMLValue(pair.key)]));
  });
}

export const tomlConfig: ConfigFormat = {
  parse(text) {
    try {
      return getStaticTOMLValue(read(text)) as Entry;
    } catch (error) {
      throw error instanceof ParseError ? new SyntaxError(`line ${error.lineNumber} is not valid TOML`) : error;
    }
  },

  edit(text, section, name, entry) {
    const lineEnd = lineEndOf(text);
    let rest = text;
    for (const { range } of partsOf(text, section, name).toReversed()) {
      // Whole lines go, and with them one blank line above.
      const before = rest.slice(0, rest.lastIndexOf("\n", range[0]) + 1).replace(/(?<=\n)\r?\n$/, "");
      rest = before + rest.slice(range[1]).replace(/^.*(\r?\n)?/, "");
    }
    if (!entry) return rest;
    const gap = rest === "" ? "" : rest.endsWith("\n") ? lineEnd : lineEnd + lineEnd;
    return rest + gap + [`[${section}.${name}]`, ...pairsOf(entry), ""].join(lineEnd);
  },
};

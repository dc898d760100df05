import { createScanner, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { type ConfigFormat, isEntry, lineEndOf } from "./config-format.ts";

// The library's own `modify` reformats the lines around an edit, and removes comments along with a property.

const leniency = { allowTrailingComma: true, allowEmptyContent: true };

const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);
const endOf = (node: Node): number => node.offset + node.length;

/** Of two with one name, hosts take the last. */
const propertyOf = (object: Node | undefined, name: string): Node | undefined =>
  object?.children?.findLast((property) => property.children?.[0].value === name);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

const indentStepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStepOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

/** As the first property, which leaves every other line as it was. */
function insert(text: string, object: Node, name: string, value: unknown): string {
  const outer = lineEndOf(text) + indentAt(text, object.offset);
  const indent = indentAt(text, object.offset) + indentStepOf(text);
  const opening = /^\{(?:[ \t]*\/\/[^\r\n]*)?/.exec(text.slice(object.offset))?.[0] ?? "";
  const at = object.offset + opening.length;
  const after = object.children?.length ? "," : text[at] === "}" ? outer : "";
  return splice(text, at, at, `${lineEndOf(text)}${indent}"${name}": ${render(text, value, indent)}${after}`);
}

function withoutCommaAfter(text: string, node: Node): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const at = scanner.getTokenOffset();
  return text[at] === "," ? splice(text, at, at + 1) : text;
}

function remove(text: string, object: Node, property: Node): string {
  const previous = object.children?.[object.children.indexOf(property) - 1];
  const uncoupled = withoutCommaAfter(text, property);
  const before = text.slice(0, property.offset);
  const rest = uncoupled.slice(endOf(property));
  // The line goes too, unless that would pull what follows into a comment above.
  const lineStart = /^\r?\n/.test(rest) || !before.includes("//") ? /\r?\n[ \t]*$/.exec(before)?.index : undefined;
  const edited = before.slice(0, lineStart) + rest;
  return previous && uncoupled === text ? withoutCommaAfter(edited, previous) : edited;
}

export const jsonConfig: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, leniency);
    if (errors.length > 0) {
      const line = text.slice(0, errors[0].offset).split("\n").length;
      const what = printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw new SyntaxError(`line ${line} is not valid JSON (${what})`);
    }
    if (value !== undefined && !isEntry(value)) throw new SyntaxError("it does not hold a JSON object");
    return value ?? {};
  },

  edit(text, section, name, entry) {
    const root = parseTree(text, [], leniency);
    const servers = propertyOf(root, section)?.children?.[1];
    const property = propertyOf(servers, name);
    const value = property?.children?.[1];
    if (!entry) return servers && property ? remove(text, servers, property) : text;
    if (value) return splice(text, value.offset, endOf(value), render(text, entry, indentAt(text, property.offset)));
    if (servers) return insert(text, servers, name, entry);
    if (root) return insert(text, root, section, { [name]: entry });
    const comments = text.trim() && text.trimEnd() + lineEndOf(text);
    return comments + render(text, { [section]: { [name]: entry } }, "") + lineEndOf(text);
  },
};

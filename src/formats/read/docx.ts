import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { ProductError } from "../../contract/errors.ts";
import { refuse, transcriptLimits } from "../transcript.ts";

const BODY = "word/document.xml";
const PROPERTIES = "docProps/core.xml";
const MAX_DEPTH = 200;
const BREAKS: Record<string, string> = {
  "w:p": "\n\n",
  "w:br": "\n",
  "w:cr": "\n",
  "w:tab": "\t",
  "w:noBreakHyphen": "-",
};

/** The text inside elements named `wanted`, with Word's breaks. */
function textOf(xml: Uint8Array | undefined, wanted: string): string {
  if (!xml) return "";
  const pieces: string[] = [];
  const open: string[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name }) => {
    if (open.push(name) > MAX_DEPTH) throw new RangeError("nested too deeply");
  });
  parser.on("text", (text) => open.at(-1) === wanted && pieces.push(text));
  parser.on("closetag", ({ name }) => {
    open.pop();
    if (Object.hasOwn(BREAKS, name) && open.at(-1) !== "w:tabs") pieces.push(BREAKS[name]);
  });
  parser.write(new TextDecoder().decode(xml)).close();
  return pieces.join("");
}

export function readDocx(bytes: Uint8Array): { text: string; createdAtMs?: number } {
  try {
    const seen = new Set<string>();
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if ((name !== BODY && name !== PROPERTIES) || seen.has(name)) return false;
        seen.add(name);
        return (
          originalSize <= transcriptLimits.fileBytes ||
          refuse(
            `This document unpacks to over ${transcriptLimits.fileBytes / 2 ** 20} MB. Split it, or save it as text.`,
          )
        );
      },
    });
    if (!parts[BODY])
      refuse("This is an archive or a spreadsheet, not a transcript. Unpack it, and import what is inside.");
    return {
      text: textOf(parts[BODY], "w:t"),
      createdAtMs: Date.parse(textOf(parts[PROPERTIES], "dcterms:created")) || undefined,
    };
  } catch (error) {
    if (error instanceof ProductError) throw error;
    return refuse("This Word document is damaged or incomplete. Download it again, or save it as text.");
  }
}

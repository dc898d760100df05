import type { Choice } from "../ui/fields.tsx";

// The languages to suggest. Any other can be typed as its code.
const codes =
  "af ar az be bg bn bs ca cs cy da de el en es et eu fa fi fr gl he hi hr hu hy id is it ja ka kk kn ko lt lv mi mk ml mr ms mt ne nl no pl pt ro ru sk sl sq sr sv sw ta te th tl tr uk ur vi zh";

const names = new Intl.DisplayNames("en", { type: "language" });

export const languageName = (code: string): string => names.of(code) ?? code;

export const languageChoices: Choice[] = codes
  .split(" ")
  .map((code): Choice => [code, languageName(code)])
  .sort((one, other) => one[1].localeCompare(other[1]));

/** Takes a suggested or already chosen language's name. Anything else passes as a code, for the app to check. */
export function languageCode(typed: string, chosen: string[]): string {
  return (
    [...chosen, ...codes.split(" ")].find((code) => languageName(code).toLowerCase() === typed.toLowerCase()) ?? typed
  );
}

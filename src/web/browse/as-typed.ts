/** The last word may be unfinished, so it matches as a prefix, unless it is quoted or excluded. */
export function asTyped(text: string): string {
  const isInQuotes = text.split(/["“”]/).length % 2 === 0;
  const isOpenWord = /[\p{L}\p{N}\p{M}]$/u.test(text) && !/(^|\s)-\S*$/.test(text);
  return isOpenWord && !isInQuotes ? `${text}*` : text.trim();
}

/** Characters that a terminal obeys: controls, line separators and changes of writing direction. */
const OBEYED = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/**
 * Escapes a text so that a terminal only shows it, on one line. The escapes are JSON's, so JSON stays valid.
 */
export function harmless(text: string): string {
  return text.replace(
    OBEYED,
    (found) => SHORT_ESCAPES[found] ?? `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Like `harmless`, but keeps the text's line feeds. */
export function harmlessLines(text: string): string {
  return text.split("\n").map(harmless).join("\n");
}

/** Within these a semicolon ends nothing. One that is still open runs to the end of the text. */
const QUOTED = String.raw`\b[eE]'(?:\\[^]|''|[^'])*(?:'|$)|'[^']*(?:'|$)|"[^"]*(?:"|$)|\$(\w*)\$[^]*?(?:\$\1\$|$)`;
const COMMENT = String.raw`--[^\n]*|/\*[^]*?(?:\*/|$)`;
const TOKEN = new RegExp(`${QUOTED}|${COMMENT}|;`, "g");
const CLOSED_COMMENT = /--[^\n]*|\/\*[^]*?\*\//g;

const isBlank = (text: string): boolean => text.replace(CLOSED_COMMENT, "").trim() === "";

/** The statements that a semicolon has ended, and what has been typed of the next. */
export function splitStatements(text: string): { statements: string[]; rest: string } {
  const ends = [...text.matchAll(TOKEN)].filter(([token]) => token === ";").map(({ index }) => index);
  const pieces = [-1, ...ends].map((end, at) => text.slice(end + 1, ends[at]));
  const rest = pieces.pop() as string;
  return {
    statements: pieces.filter((piece) => !isBlank(piece)).map((piece) => piece.trim()),
    rest: isBlank(rest) ? "" : rest,
  };
}

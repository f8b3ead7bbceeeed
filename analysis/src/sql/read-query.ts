import { existsSync, readFileSync } from "node:fs";
import { BadInput, messageOf } from "@longhaul/core";

/** The SQL that a command-line argument stands for: a `.sql` file's content, or the argument itself. */
export function readQuery(argument: string): string {
  if (!namesFile(argument)) return argument;
  try {
    return decode(readFileSync(argument)).replace(/\r\n?/g, "\n");
  } catch (cause) {
    const reason = existsSync(argument) ? messageOf(cause) : "there is no such file.";
    throw new BadInput({ message: `Cannot read the query in ${argument}: ${reason}` });
  }
}

/** SQL can end in `.sql` too: in a comment, or as in `SELECT v.sql`. */
function namesFile(argument: string): boolean {
  const looksLikeSql = /\n|--\s|^\s*(select|with|from|describe|summarize|explain)\s/i.test(argument);
  return /\.sql$/i.test(argument) && (existsSync(argument) || !looksLikeSql);
}

/** `TextDecoder` drops a byte order mark. Without one, UTF-16 shows in the zero half of an ASCII letter. */
function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  if (first === 0xff || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

import { statSync } from "node:fs";
import { BadInput, messageOf, quote } from "@longhaul/core";
import * as Result from "effect/Result";
import {
  type Document,
  type ErrorCode,
  isMap,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { MOST_MB, readText } from "./read.ts";
import { type Check, checkSize, firstProblemIn, keysOf, TOO_DEEP, type YamlProblem } from "./yaml.ts";

const KEY_AND_VALUE = "Expected key: value, with a space after the colon.";

/** These replace the parser's messages where those are meant for programmers. */
const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: "Check the indentation, and put quotes around text that holds a colon.",
  DUPLICATE_KEY: "This key is given twice.",
  MULTILINE_IMPLICIT_KEY: `${KEY_AND_VALUE} Comments start with #.`,
  MULTIPLE_DOCS: "A file holds one YAML document, and a second starts here.",
  NON_STRING_KEY: "A key must be text. Put quotes around text that holds braces.",
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAG_RESOLVE_FAILED: "YAML tags are not supported. Put quotes around text that starts with !.",
};

/** A file of settings that a person wrote, such as a study or a live business. */
export interface SettingsFile {
  readonly path: string;
  /** The content has been parsed, but its keys have not been checked. */
  readonly content: unknown;
  /** Puts the file and the line before a complaint about the content. */
  locate(complaint: string): BadInput;
}

/** Reads YAML or JSON, however an editor saved it. `noun` names the kind of file, and `advice` is for an empty one. */
export function readSettingsFile(path: string, noun: string, advice = ""): SettingsFile {
  const bad = (place: string, message: string): BadInput => new BadInput({ message: `${place}: ${message}` });
  const attempt = <A>(get: () => A): A =>
    Result.getOrThrowWith(Result.try(get), (cause) => bad(path, messageOf(cause)));
  const stats = attempt(() => statSync(path));
  if (stats.isDirectory()) throw bad(path, `This is a folder. Name a ${noun} file.`);
  const text = attempt(() => readText(path, MOST_MB.settings));
  attempt(() => checkSize(text));

  const lineCounter = new LineCounter();
  const document = attempt(() =>
    parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true }),
  );
  const placeOf = (offset: number | undefined): string =>
    offset === undefined ? path : `${path}:${lineCounter.linePos(offset).line}`;
  const problem = syntaxSlip(document, text) ?? silentMistakeIn(document, text);
  if (problem) {
    const line = text.split("\n")[lineCounter.linePos(problem.offset).line - 1]?.trim();
    throw bad(
      placeOf(problem.offset),
      line ? `${problem.message} The line is ${quote(line)}.` : problem.message,
    );
  }
  if (document.contents === null) throw bad(path, `The file is empty. ${advice}`.trimEnd());
  return {
    path,
    // `silentMistakeIn` has limited the aliases already, and unlike this limit it can name the line.
    content: attempt((): unknown => document.toJS({ maxAliasCount: -1 })),
    locate: (complaint) => bad(placeOf(offsetOf(document, complaint)), complaint),
  };
}

function syntaxSlip({ errors, warnings }: Document, text: string): YamlProblem | undefined {
  // The parser only warns of an unknown tag, and would read `!include prompt.txt` as the file's name.
  const error = errors[0] ?? warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (!error) return undefined;
  // Text pasted from a web page has no-break spaces. They cannot be seen, and the parser stumbles only later.
  const offset = text.search(/^ *\u00a0|:\u00a0/m);
  if (offset >= 0 && offset <= error.pos[1])
    return { offset, message: "This line has a no-break space. Type an ordinary one." };
  const message = error.message.startsWith("Implicit map keys") ? KEY_AND_VALUE : `${error.message}.`;
  return { offset: error.pos[0], message: PLAIN_WORDS[error.code] ?? message };
}

/** Finds the first thing that is valid YAML, but not what its writer can have meant. */
function silentMistakeIn(document: Document, text: string): YamlProblem | undefined {
  return firstProblemIn(document, [curlyQuotes, thousandsIn(text), repeatedPaths()]);
}

/** Curly quotes would stay in a prompt, and a comma between them would split one level into two. */
const curlyQuotes: Check = (node) =>
  isScalar(node) && node.type === "PLAIN" && /^[“”„‘’]/.test(node.source ?? "")
    ? "YAML does not take curly quotes as quotes. Use straight ones."
    : undefined;

/** `[500, 1,500]` would be three levels. `[100,500]` is left alone, as all its commas are alike. */
function thousandsIn(text: string): Check {
  return (node) => {
    if (!isSeq(node) || !node.flow || !node.range) return undefined;
    if (!node.items.every((item) => isScalar(item) && typeof item.value === "number")) return undefined;
    const list = text.slice(node.range[0], node.range[1]);
    const separator = list.includes(", ") ? /\b\d{1,3},\d{3}\b/ : /\d,0\d\d\b/;
    return separator.test(list)
      ? "A comma would split a number in two. Leave it out, or put a space after it."
      : undefined;
  };
}

/** Refuses a path that is given twice, such as `settings.days` beside `settings: { days }`, of which the later would win. */
function repeatedPaths(): Check {
  const seen = new Set<string>();
  return (node, ancestors) => {
    const pair = ancestors.at(-1);
    if (!isPair(pair) || pair.key !== node || isMap(pair.value) || ancestors.some(isSeq)) return undefined;
    const path = keysOf(ancestors).join(".");
    if (seen.has(path)) return `${quote(path)} is given twice.`;
    seen.add(path);
    return undefined;
  };
}

/**
 * Finds the place in the file that a complaint is about. A complaint quotes the path or the name that is
 * wrong, and may then give the value that it got.
 */
function offsetOf(document: Document, complaint: string): number | undefined {
  const subject = /"((?:[^"\\]|\\.)*)"/.exec(complaint)?.[1];
  const value = /, got "?(.*?)"?\.(?: |$)/.exec(complaint)?.[1];
  let best: { score: number; offset: number | undefined } = { score: 0, offset: undefined };
  if (subject === undefined) return undefined;

  visit(document, {
    Scalar(role, node, ancestors) {
      const text = String(node.value);
      const isAtSubject = `.${keysOf(ancestors).join(".")}`.endsWith(`.${subject.replace(/\.\d+/g, "")}`);
      const matches = [
        // A key that is missing has no line, but its section has.
        role === "key" &&
          complaint.includes(" is missing") &&
          subject.startsWith(`${keysOf(ancestors).join(".")}.`),
        role === "key" && subject.endsWith(`.${text}`),
        text === subject,
        isAtSubject && role === "key",
        isAtSubject && role !== "key" && text === value,
      ];
      const score = matches.lastIndexOf(true) + 1;
      if (score > best.score) best = { score, offset: node.range?.[0] };
    },
  });
  return best.offset;
}

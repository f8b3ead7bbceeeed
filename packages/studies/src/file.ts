import { readFileSync, statSync } from "node:fs";
import { BadInput, decodeText, messageOf } from "@longhaul/core";
import * as Result from "effect/Result";
import { type Document, isPair, isScalar, LineCounter, parseDocument, visit } from "yaml";

const MOST_BYTES = 1 << 20;
/** The parser's measure of how far aliases multiply. A file that only reuses a few blocks stays far below it. */
const MOST_ALIASES = 1000;

export interface StudyFile {
  /** Not yet checked. */
  readonly content: unknown;
  /** Puts the file and the line before a complaint about the content. */
  blame(complaint: string): BadInput;
}

/** Reads YAML or JSON, however an editor saved it. */
export function readStudyFile(path: string): StudyFile {
  const bad = (place: string, message: string): BadInput => new BadInput({ message: `${place}: ${message}` });
  const attempt = <A>(get: () => A): A =>
    Result.getOrThrowWith(Result.try(get), (cause) => bad(path, messageOf(cause)));
  if (attempt(() => statSync(path).size) > MOST_BYTES) throw bad(path, "A study file may be at most 1 MB.");

  const lineCounter = new LineCounter();
  const document = attempt(() =>
    parseDocument(decodeText(readFileSync(path)), { lineCounter, prettyErrors: false, merge: true }),
  );
  const placeOf = (offset: number | undefined): string =>
    offset === undefined ? path : `${path}:${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw bad(placeOf(error.pos[0]), `${error.message}.`);
  return {
    content: attempt((): unknown => document.toJS({ maxAliasCount: MOST_ALIASES })),
    blame: (complaint) => bad(placeOf(offsetOf(document, complaint)), complaint),
  };
}

/** A complaint quotes the path or the name that is wrong, and may then give the value that it got. */
function offsetOf(document: Document, complaint: string): number | undefined {
  const subject = /"((?:[^"\\]|\\.)*)"/.exec(complaint)?.[1];
  const value = /, got "?(.*?)"?\.(?: |$)/.exec(complaint)?.[1];
  let best: { score: number; offset: number | undefined } = { score: 0, offset: undefined };
  if (subject === undefined) return undefined;

  visit(document, {
    Scalar(role, node, ancestors) {
      const keys = ancestors.flatMap((each) =>
        isPair(each) && isScalar(each.key) ? String(each.key.value) : [],
      );
      const text = String(node.value);
      const isAtSubject = `.${keys.join(".")}`.endsWith(`.${subject.replace(/\.\d+/g, "")}`);
      const matches = [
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

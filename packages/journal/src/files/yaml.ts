/** This module limits the size of YAML, because a short YAML text can expand to more than memory holds. */
import { BadInput, plural } from "@longhaul/core";
import {
  CST,
  type Document,
  isAlias,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import { MOST_DEPTH, TOO_DEEP } from "./depth.ts";

export { TOO_DEEP };

/**
 * Tokens are limited because the parser may take kilobytes for each, and compares each key and alias with all
 * before it.
 */
const MOST_TOKENS = 50_000;
/** The most values that a document may hold once its aliases are expanded. */
const MOST_VALUES = 1e6;
const CHARACTERS_PER_VALUE = 10;

/**
 * These kinds of token are not counted. The last two are the lexer's own markers, and stand for nothing in
 * the text.
 */
const UNCOUNTED = new Set<unknown>(["space", "scalar", "doc-mode"]);

export interface YamlProblem {
  readonly offset: number;
  readonly message: string;
}

type Ancestors = ReadonlyArray<unknown>;
export type Check = (node: Node, ancestors: Ancestors) => string | undefined;

/** Parses YAML within the limits. Throws `BadInput` if the text is invalid or too large. */
export function parseYaml(text: string): unknown {
  checkSize(text);
  const document = parseDocument(text, { logLevel: "error" });
  const [error] = document.errors;
  const problem = error ?? firstProblemIn(document, []);
  if (problem)
    throw new BadInput({ message: error?.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : problem.message });
  return document.toJS({ maxAliasCount: -1 });
}

/** Throws `BadInput` if the text has too many tokens. Call it before parsing. */
export function checkSize(text: string): void {
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    if (!UNCOUNTED.has(CST.tokenType(token)) && ++tokens > MOST_TOKENS)
      throw new BadInput({
        message: `There are over ${plural(MOST_TOKENS, "key")}, values, marks and lines.`,
      });
  }
}

/** Finds the first node that is past a limit, or that fails one of the caller's own checks. */
export function firstProblemIn(document: Document, own: ReadonlyArray<Check>): YamlProblem | undefined {
  const checks = [nesting, ...own, aliases()];
  let problem: YamlProblem | undefined;
  visit(document, {
    Node(_, node, ancestors) {
      const message = checks.map((check) => check(node, ancestors)).find(Boolean);
      if (message === undefined) return undefined;
      problem = { offset: node.range?.[0] ?? 0, message };
      return visit.BREAK;
    },
  });
  return problem;
}

export function keysOf(ancestors: Ancestors): string[] {
  return ancestors.flatMap((each) => (isPair(each) && isScalar(each.key) ? String(each.key.value) : []));
}

/** Limits the depth of nesting. Each part of a dotted key, such as `memory.tokens`, counts as a level. */
const nesting: Check = (_, ancestors) =>
  ancestors.filter(isSeq).length + keysOf(ancestors).join(".").split(".").length > MOST_DEPTH
    ? TOO_DEEP
    : undefined;

/**
 * Limits how far aliases expand. The parser's own limit names no line, and lets aliases of an empty list or a
 * long text multiply freely.
 */
function aliases(): Check {
  const sizes = new Map<string, number>();
  let total = 0;
  return (node, ancestors) => {
    if (node.anchor) sizes.set(node.anchor, 0);
    const length = isScalar(node) ? (node.source?.length ?? 0) : 0;
    const size = isAlias(node) ? sizes.get(node.source) : 1 + Math.floor(length / CHARACTERS_PER_VALUE);
    if (size === undefined)
      return "This alias has no anchor above it. Put quotes around text that starts with *.";
    for (const each of [...ancestors, node])
      if (isNode(each) && each.anchor) sizes.set(each.anchor, (sizes.get(each.anchor) ?? 0) + size);
    total += size;
    return total > MOST_VALUES ? "The aliases multiply to over a million values." : undefined;
  };
}

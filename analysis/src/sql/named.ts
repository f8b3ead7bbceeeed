import { readFileSync } from "node:fs";
import { BadInput, unknownName } from "@longhaul/core";
import { shippedFiles } from "@longhaul/journal";

export interface NamedQuery {
  readonly name: string;
  /** The first line of its file. */
  readonly description: string;
  readonly sql: string;
}

/** In a query's file, `{{NAME}}` stands for the rows of another named query. */
export function namedQueries(): NamedQuery[] {
  const files = Array.from(shippedFiles("queries", import.meta.url));
  const texts = new Map(files.map(([name, path]) => [name, readFileSync(path, "utf8").trimEnd()]));
  return Array.from(texts, ([name, text]) => ({
    name,
    description: /^-- (.*)/.exec(text)?.[1] ?? "",
    sql: text.replaceAll(/\{\{([\w-]+)\}\}/g, (_, other: string) => `(\n${texts.get(other)}\n)`),
  }));
}

export function namedQuery(name: string): NamedQuery {
  const all = namedQueries();
  const found = all.find((query) => query.name === name);
  if (found) return found;
  const names = all.map((query) => query.name);
  throw new BadInput({ message: unknownName("named query", name, names) });
}

/** No statement is a single word, so one is taken for a name. */
export function sqlOf(query: string): string {
  const [, name] = /^\s*(\w[\w-]*)[\s;]*$/.exec(query) ?? [];
  return name === undefined ? query : namedQuery(name).sql;
}

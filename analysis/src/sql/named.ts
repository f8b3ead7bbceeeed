import { readFileSync } from "node:fs";
import { BadInput, unknownName } from "@longhaul/core";
import { shippedFiles } from "@longhaul/journal";

export interface NamedQuery {
  readonly name: string;
  /** The first line of its file. */
  readonly description: string;
  readonly sql: string;
}

const STUDENT_T = `    -- Student's quantile at 97.5% for df: from the table, and then by Abramowitz and Stegun's 26.7.5.
    coalesce([12.7062, 4.3027, 3.1824, 2.7764][df],
      1.95996 + 2.37227 / df + 2.8225 / df ** 2 + 2.55585 / df ** 3 + 1.58953 / df ** 4)`;

/** In a query's file, `{{NAME}}` stands for the rows of another named query, and `{{student-t}}` for that quantile. */
export function namedQueries(): NamedQuery[] {
  const files = Array.from(shippedFiles("queries", import.meta.url));
  const texts = new Map(files.map(([name, path]) => [name, readFileSync(path, "utf8").trimEnd()]));
  const included = new Map([...texts, ["student-t", STUDENT_T]]);
  const expanded = (text: string): string =>
    text.replaceAll(
      /\{\{([\w-]+)\}\}/g,
      (_, name: string) => `(\n${expanded(included.get(name) as string)}\n)`,
    );
  return Array.from(texts, ([name, text]) => ({
    name,
    description: /^-- (.*)/.exec(text)?.[1] ?? "",
    sql: expanded(text),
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

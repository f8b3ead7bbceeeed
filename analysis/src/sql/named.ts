import { readFileSync } from "node:fs";
import { BadInput, unknownName } from "@longhaul/core";
import { shippedFiles } from "@longhaul/journal";

export interface NamedQuery {
  readonly name: string;
  /** The first line of its file. */
  readonly description: string;
  readonly sql: string;
}

export function namedQueries(): NamedQuery[] {
  return Array.from(shippedFiles("queries", import.meta.url), ([name, path]) => {
    const sql = readFileSync(path, "utf8").trimEnd();
    return { name, description: /^-- (.*)/.exec(sql)?.[1] ?? "", sql };
  });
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

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BadInput, unknownName } from "@longhaul/core";

export interface NamedQuery {
  readonly name: string;
  /** The first line of its file. */
  readonly description: string;
  readonly sql: string;
}

export function namedQueries(): NamedQuery[] {
  // The build copies them beside the bundle.
  const [built, source] = [new URL("queries", import.meta.url), new URL("../../queries", import.meta.url)];
  const folder = fileURLToPath(existsSync(built) ? built : source);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".sql"))
    .toSorted()
    .map((file) => {
      const sql = readFileSync(join(folder, file), "utf8").trimEnd();
      return { name: basename(file, ".sql"), description: /^-- (.*)/.exec(sql)?.[1] ?? "", sql };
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

import type { DuckDBConnection } from "@duckdb/node-api";
import { sqlList, sqlName, sqlText } from "../store/duckdb.ts";
import { runs } from "../tables/runs.ts";
import type { Column } from "../tables/table.ts";

const FACTORS = `
  SELECT key AS path, list(DISTINCT study) AS studies,
    bool_and(type IN ('BIGINT', 'UBIGINT', 'DOUBLE', 'NULL')) AS "isNumber",
    NOT bool_or(contains(value::VARCHAR, '{')) AS "isByName"
  FROM runs, json_each(factors) GROUP BY key ORDER BY key`;

type Factor = {
  readonly path: string;
  readonly studies: string[];
  readonly isNumber: boolean;
  /** No level has options, so a plugin is given by its name alone. */
  readonly isByName: boolean;
};

/** Gives `runs` a column for each factor of any study, named by its path: a number if all its levels are. */
export async function addFactorColumns(db: DuckDBConnection): Promise<Column[]> {
  const found = (await db.runAndReadAll(FACTORS)).getRowObjectsJson() as Factor[];
  const factors = found.filter(({ path }) => !runs.columns.some(({ name }) => name === path.toLowerCase()));
  if (factors.length === 0) return [];
  const typeOf = ({ isNumber }: Factor): Column["type"] => (isNumber ? "DOUBLE" : "VARCHAR");
  const values = factors.map(
    (each) => `TRY_CAST(${levelOf(each)} AS ${typeOf(each)}) AS ${sqlName(each.path)}`,
  );
  await db.run(`CREATE OR REPLACE VIEW runs AS SELECT *, ${values.join(", ")} FROM stored.runs`);
  return factors.map((each) => ({ name: each.path, type: typeOf(each), description: "" }));
}

/** A run that was played before its study gained the factor has its level only in its configuration. */
function levelOf({ path, studies, isByName }: Factor): string {
  const stored = pointerTo([path]);
  const whole = `(config -> ${pointerTo(path.split("."))})`;
  const named = `coalesce(${whole} -> '$.name', to_json(nullif(${whole} -> '$[*].name', [])), ${whole})`;
  return `CASE
    WHEN json_exists(factors, ${stored}) THEN factors ->> ${stored}
    WHEN study IN ${sqlList(studies)} THEN ${isByName ? named : whole} ->> '$' END`;
}

function pointerTo(keys: ReadonlyArray<string>): string {
  return sqlText(keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join(""));
}

export interface Check {
  readonly name: string;
  readonly description: string;
  readonly status: "passed" | "failed" | "not applicable";
  /** Each says what happened, and how to mend it. */
  readonly problems: ReadonlyArray<string>;
}

/** Undefined when there is nothing that the check could look at. */
export type Problems = ReadonlyArray<string> | undefined;

const MOST_PROBLEMS = 3;

export function verdictsOn(
  checks: ReadonlyArray<readonly [name: string, description: string, problems: Problems]>,
): Check[] {
  return checks.map(([name, description, problems]) => ({
    name,
    description,
    status: problems === undefined ? "not applicable" : problems.length > 0 ? "failed" : "passed",
    problems: problems?.slice(0, MOST_PROBLEMS) ?? [],
  }));
}

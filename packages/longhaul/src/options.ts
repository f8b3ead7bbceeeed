export const DEFAULT_RUNS = "./runs";

export interface RunsOptions {
  /** The folder that holds the runs. It is `./runs` when left out. */
  readonly runs?: string;
  /** Called when something is skipped or a fallback is used. By default it emits a Node process warning. */
  readonly warn?: (message: string) => void;
}

/** Warnings that agree in this many opening characters count as one, such as an outage with another request id. */
const COMPARED_LENGTH = 120;

/** Makes a `warn` that passes on each different warning once. */
export function warnOf({
  warn = (message) => process.emitWarning(message),
}: RunsOptions): (message: string) => void {
  const given = new Set<string>();
  return (message) => {
    const opening = message.slice(0, COMPARED_LENGTH);
    if (!given.has(opening)) warn(message);
    given.add(opening);
  };
}

export const DEFAULT_RUNS = "./runs";

export interface RunsOptions {
  /** The folder that holds the runs. `./runs` when left out. */
  readonly runs?: string;
  /** Told of whatever was passed over or fallen back from. Node's process warnings when left out. */
  readonly warn?: (message: string) => void;
}

/** Warnings that open alike are one warning, such as the same outage with another request id. */
const TELLING_LENGTH = 120;

/** Gives each different warning once. */
export function warnOf({
  warn = (message) => process.emitWarning(message),
}: RunsOptions): (message: string) => void {
  const given = new Set<string>();
  return (message) => {
    const gist = message.slice(0, TELLING_LENGTH);
    if (!given.has(gist)) warn(message);
    given.add(gist);
  };
}

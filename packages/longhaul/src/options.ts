export const DEFAULT_RUNS = "./runs";

export interface RunsOptions {
  /** The folder that holds the runs. `./runs` when left out. */
  readonly runs?: string;
  /** Told of whatever was passed over or fallen back from. Node's process warnings when left out. */
  readonly warn?: (message: string) => void;
}

export function warnOf({ warn }: RunsOptions): (message: string) => void {
  return warn ?? ((message) => process.emitWarning(message));
}

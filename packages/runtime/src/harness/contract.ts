/* What passes between the runtime and whoever starts harnesses. That takes servers and a sandbox, which the runtime lacks. */
import type { Harness, Message, Model, ModelRequest } from "@longhaul/core";
import type { AgentState, HarnessConfig, RecordOf, RunConfig, RunFolder } from "@longhaul/journal";

export interface HarnessSetup {
  readonly config: HarnessConfig;
  readonly harness: Harness;
  /** What a command may read beside its own files. */
  readonly read: ReadonlyArray<string>;
  readonly env: Readonly<Record<string, string>>;
  /** The models that it may ask beside its seat's. */
  readonly models: ReadonlyArray<string>;
}

/** A harness as one seat has it. `tokens` is the window that the run assigns, if it assigns one. */
export type SeatHarness = HarnessSetup & { readonly tokens: number | undefined };

/** Which harnesses may be started. This is plain data, so that it can be handed to another process. */
export interface HarnessPermission {
  /** The user allows any harness, whoever named it. */
  readonly allowsAny: boolean;
  readonly isUnconfined: boolean;
  /** The harnesses that the user has named, each with the folder from which its paths start. */
  readonly named: ReadonlyArray<{ readonly config: HarnessConfig; readonly folder: string }>;
}

/** A harness's command, as the user has allowed it to be started. */
export interface AllowedHarness extends SeatHarness {
  /** The folder from which the command's relative paths start. */
  readonly folder: string;
  readonly isConfined: boolean;
}

export interface HarnessSeat {
  readonly name: string;
  readonly harness: AllowedHarness;
  /** The models that the harness may ask, with the seat's own first. Each has a relay. */
  readonly models: readonly [Model, ...Model[]];
  /** What the turn reader knows of the seat's main agent. It keeps up with the run. */
  readonly agent: AgentState;
  readonly config: RunConfig;
  readonly runFolder: RunFolder;
  readonly version: string;
  readonly countTokens: (message: Message) => number;
}

/** A request that the run awaits of a harness. */
export interface HarnessMove {
  readonly id: number;
  readonly request: ModelRequest;
  /** How often the run itself has trimmed the agent's context, as a guard may. */
  readonly trims: number;
  /** Journals a record, and resolves once it is in the journal. */
  readonly note: (record: RecordOf<"launched" | "proxied">) => Promise<void>;
  /** Ask this before each model call. It gives false when the run may spend no more. */
  readonly maySpend: () => Promise<boolean>;
  readonly warn: (message: string) => void;
}

/** A harness in its seat, for as long as the run is being driven. */
export interface HarnessPlayer {
  /**
   * Tells the harness what came of its last call, and waits for its next. It starts the command if that is not
   * running. Rejects when the run must pause.
   */
  move(move: HarnessMove): Promise<RecordOf<"reply">>;
  /** Ends the command and all its children. */
  close(): Promise<void>;
}

export interface HarnessRunner {
  /** Throws `BadInput` if the command cannot be found, or cannot be confined as it must be. */
  check(harness: AllowedHarness): void;
  /** Gives a hash of the files that the command names. Throws `BadInput` if it cannot be found. */
  hashOf(harness: AllowedHarness): string;
  open(seat: HarnessSeat): Promise<HarnessPlayer>;
}

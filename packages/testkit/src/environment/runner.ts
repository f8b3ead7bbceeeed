import { type Environment, environmentId, type Model } from "@longhaul/core";
import { type JournalRecord, type RecordOf, type RunSummary } from "@longhaul/journal";
import { type Host, Registry, type RunInput, startRun } from "@longhaul/runtime";

export interface Play {
  /** Names the play in a complaint: `scripted/random on seed 2`. */
  readonly label: string;
  readonly player: Model;
  readonly seed: number;
  readonly summary: RunSummary;
  readonly records: ReadonlyArray<JournalRecord>;
  /** The host that holds the run, for a replay. */
  readonly host: Host;
}

export interface PlayOptions {
  readonly seed?: number;
  readonly days?: number;
  /** Played in place of the environment under test, to watch it from inside. */
  readonly environment?: Environment;
}

/** This is more turns than a day has room for, at one minute each. */
const TURNS_PER_DAY = 1500;
/** An environment without a `days` setting is played for this many turns. */
const TURNS_WITHOUT_HORIZON = 300;

/** Plays one environment, under one set of settings, in a scratch folder. */
export class EnvironmentRunner {
  readonly environment: Environment;
  readonly days: number;
  readonly seeds: ReadonlyArray<number>;
  readonly #settings: RunInput["settings"];
  readonly #host: Host;

  constructor(
    environment: Environment,
    host: Host,
    options: { days: number; seeds: number; settings?: RunInput["settings"] },
  ) {
    this.environment = environment;
    this.days = options.days;
    this.seeds = Array.from({ length: options.seeds }, (_, index) => index + 1);
    this.#settings = options.settings;
    this.#host = host;
  }

  get hasHorizon(): boolean {
    return "days" in this.environment.settings;
  }

  /** The environment's own operators, and then those that can play any environment. */
  get operators(): Model[] {
    return this.#host.registry.operators(this.environment);
  }

  operator(name: string): Model {
    return this.#host.registry.model(name, this.environment);
  }

  /** The operator that is most likely to exercise every rule. */
  get bestOperator(): Model {
    return this.environment.operators?.[0] ?? this.operator("scripted/random");
  }

  async play(
    player: Model,
    { seed = 1, days = this.days, environment = this.environment }: PlayOptions = {},
  ): Promise<Play> {
    const others = this.#host.registry.plugins.map((plugin) => ({ ...plugin, environments: [] }));
    const registry = new Registry([
      ...others,
      { name: "check", environments: [environment], models: [{ ...player, name: "player" }] },
    ]);
    const host = { ...this.#host, registry };
    const records: JournalRecord[] = [];
    const config = {
      environment: environmentId(environment),
      model: "player",
      seed,
      settings: { ...this.#settings, ...(this.hasHorizon && { days }) },
      limits: {
        turns: this.hasHorizon ? days * TURNS_PER_DAY : TURNS_WITHOUT_HORIZON,
        messages: null,
        tokens: null,
      },
    };
    const summary = await startRun(config, undefined, {
      ...host,
      onRecord: (record) => void records.push(record),
    });
    return { label: `${player.name} on seed ${seed}`, player, seed, summary, records, host };
  }
}

export function recordsOf<Type extends JournalRecord["type"]>(
  { records }: Play,
  type: Type,
): RecordOf<Type>[] {
  return records.filter((record): record is RecordOf<Type> => record.type === type);
}

import { isDeepStrictEqual } from "node:util";
import { BadInput, quote, unknownName } from "@longhaul/core";
import {
  EXTERNAL,
  findRun,
  isHuman,
  isOutside,
  journalPath,
  MAIN,
  modelOf,
  modelsOf,
  type RunConfig,
  type RunFolder,
  readHeader,
  runFolder,
} from "@longhaul/journal";
import * as Schema from "effect/Schema";
import { type Host } from "../host.ts";
import { checkInput } from "../runs.ts";
import { Session } from "../session.ts";
import { decode, type RunInput } from "../setup/input.ts";
import { tidyName } from "../setup/player-names.ts";
import { withoutDefaults } from "../spending/default-limit.ts";
import { Game, type RewardKind } from "./game.ts";
import { type MidRunStarts, type StartInput, startJournaled, startUnjournaled } from "./start.ts";

/** With several seats, `model` plays the rivals, and is `scripted` when left out. */
export type GameInput = Omit<RunInput, "model"> & StartInput & { readonly model?: string };

export interface GameOptions {
  /** If a run has this id already, that run is continued. */
  readonly id?: string | undefined;
  /** The seat to play. The default is the first seat that has an outside player, or else the first seat. */
  readonly seat?: string | undefined;
  /** The player's name. The tables show it as the model `external/NAME`. */
  readonly player?: string | undefined;
  /** What a step earns. The default is `net-worth`. */
  readonly reward?: RewardKind | undefined;
  /** If this is false, nothing is stored, and the run lasts only as long as the game. The default is true. */
  readonly journal?: boolean | undefined;
}

const optionFields = {
  reward: Schema.Literals(["net-worth", "score"]),
  journal: Schema.Boolean,
};

/**
 * How long to wait for the run's lock. Another seat's process may hold it for as long as a served rival
 * thinks.
 */
const PATIENCE_MS = 30_000;

const PLAYER = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:/@-]{0,99}$/u;

/** Starts a run for an outside player, or goes on with a stored one. */
export async function openGame(
  source: GameInput | string,
  given: GameOptions,
  host: Host,
  starts: MidRunStarts,
): Promise<Game> {
  const { reward, journal } = decode(
    optionFields,
    { reward: given.reward ?? "net-worth", journal: given.journal ?? true },
    { noun: "option" },
  );
  const options = tidied(given);
  const stored = (id: string, seat: string): Promise<Game> =>
    Game.of(new Session(id, host, { patienceMs: PATIENCE_MS }), seat, reward);

  if (typeof source === "string") {
    if (!journal) throw new BadInput({ message: `A stored run cannot go on with "journal" set to false.` });
    const folder = findRun(host.runsDir, source);
    return stored(folder.id, seatIn((await readHeader(folder)).config, options, undefined));
  }
  const folder = options.id === undefined ? undefined : runFolder(host.runsDir, options.id);
  if (journal && folder && journalPath(folder) !== undefined)
    return stored(folder.id, await seatInSameRun(folder, source, options, host, starts));

  const { input, config, seat } = await planGame(source, options, host, starts);
  if (journal) return stored(await startJournaled(input, config, options.id, host, starts), seat);
  if (modelsOf(config).filter(isOutside).length > 1)
    throw new BadInput({ message: "Without a journal, no other outside player can reach its seat." });
  return Game.of(await startUnjournaled(input, config, options.id, host, starts), seat, reward);
}

/** Works out a new game's configuration and the caller's seat. Throws `BadInput`, and writes nothing. */
export async function planGame(
  { start, horizon, ...source }: GameInput,
  given: GameOptions,
  host: Host,
  starts: MidRunStarts,
): Promise<{ input: RunInput; config: RunConfig; seat: string }> {
  const options = tidied(given);
  const input = seated(source, options, host);
  const config = await configOf({ ...input, start, horizon }, host, starts);
  return { input, config, seat: seatIn(config, options, source) };
}

async function configOf(
  { start, horizon, ...input }: RunInput & StartInput,
  { registry }: Host,
  starts: MidRunStarts,
): Promise<RunConfig> {
  const isFromDayOne = start === undefined && horizon === undefined;
  return isFromDayOne ? checkInput(input, registry) : starts.configOf({ ...input, start, horizon });
}

function tidied({ id, seat, player }: GameOptions): GameOptions {
  const options = { id, seat: seat && tidyName(seat), player: player && tidyName(player) };
  if (options.player === undefined || PLAYER.test(options.player)) return options;
  throw new BadInput({
    message: `Bad player ${quote(options.player)}: use up to 100 letters, digits and ".:/@_-", starting with a letter or digit.`,
  });
}

function modelOfPlayer({ player }: GameOptions): string {
  return player === undefined ? EXTERNAL : `${EXTERNAL}/${player}`;
}

/** Gives the configuration with the caller as the player of its seat. */
function seated(source: GameInput, options: GameOptions, { registry }: Host): RunInput {
  const model = modelOfPlayer(options);
  const alone = { ...source, model: source.model ?? model };
  if (!checkInput(alone, registry).seats) return alone;

  const input = { ...source, model: source.model ?? "scripted" };
  const config = checkInput(input, registry);
  const name = chosenSeat(config, options);
  const { seats = [] } = config;
  const own = seats.find((seat) => seat.name === name);
  const isTaken = source.seats !== undefined && own?.model !== undefined;
  if (isTaken || isOutside(modelOf(config, name))) return input;
  // The caller's seat comes first, so that the run's own score is the caller's.
  return { ...input, seats: [{ ...own, model }, ...seats.filter((seat) => seat !== own)] };
}

function chosenSeat(config: RunConfig, { seat }: GameOptions): string {
  const names = config.seats?.map(({ name }) => name) ?? [MAIN];
  if (seat !== undefined && !names.includes(seat))
    throw new BadInput({ message: unknownName("seat", seat, names) });
  return seat ?? names.find((name) => isOutside(modelOf(config, name))) ?? (names[0] as string);
}

/** Gives the caller's seat. Throws `BadInput` unless the caller may play that seat. */
function seatIn(config: RunConfig, options: GameOptions, source: GameInput | undefined): string {
  const seat = chosenSeat(config, options);
  const model = modelOf(config, seat);
  // An agent's turns in a person's run would pass for a human baseline.
  const isOpen = isHuman(model) ? tidyName(source?.model ?? "") === model : isOutside(model);
  if (isOpen && (options.player === undefined || model === modelOfPlayer(options))) return seat;
  throw new BadInput({
    message: `${config.seats ? `The seat "${seat}"` : "That run"} is played by ${model}, not by ${modelOfPlayer(options)}.`,
  });
}

/** Gives the caller's seat in a stored run. Throws `BadInput` if that run was set up otherwise. */
async function seatInSameRun(
  folder: RunFolder,
  { start, horizon, ...source }: GameInput,
  options: GameOptions,
  host: Host,
  starts: MidRunStarts,
): Promise<string> {
  const { config: begun, defaultLimits = {} } = await readHeader(folder);
  const config = { ...begun, limits: withoutDefaults(begun.limits, defaultLimits) };
  const checkSame = (path: string, stored: unknown, given: unknown): void => {
    if (isDeepStrictEqual(stored, given)) return;
    throw new BadInput({
      message: `Run "${folder.id}" exists, and its "${path}" is ${quote(stored ?? null)}, not ${quote(given ?? null)}. Choose another id for a new run.`,
    });
  };
  const { name } = host.registry.environment(source.environment);
  // A bare name also means the older version that a stored run may have.
  const stored = source.environment === name ? config.environment.split("@")[0] : config.environment;
  checkSame("environment", stored, source.environment);
  const seat = seatIn(config, options, source);
  const input = seated({ ...source, environment: config.environment }, options, host);
  const wanted = JSON.parse(
    JSON.stringify(await configOf({ ...input, start, horizon }, host, starts)),
  ) as RunConfig;
  // Only the keys that the caller gives are compared with the stored run's.
  const { settings = {}, ...others } = source;
  for (const key of Object.keys(settings))
    checkSame(`settings.${key}`, config.settings[key], wanted.settings[key]);
  for (const [key, value] of Object.entries(others) as Array<[keyof RunConfig, unknown]>)
    if (value !== undefined) checkSame(key, config[key], wanted[key]);
  if (start !== undefined) checkSame("handover", config.handover, wanted.handover);
  return seat;
}

import { type Game, type GameInput, type GameOptions, openGame } from "@longhaul/runtime";
import { Starts } from "@longhaul/studies/starts";
import { hostFor, type Options } from "./host.ts";

export interface OpenOptions extends Options, GameOptions {}

/**
 * Starts a run for the caller to play, or goes on with a stored one: given by its id alone, or by the
 * configuration and `id` that started it. Rejects with `BadInput`, before anything is written, if that
 * run is another player's or was set up otherwise.
 */
export async function open(source: GameInput | string, options: OpenOptions = {}): Promise<Game> {
  const host = await hostFor(options);
  const starts = new Starts(host);
  return openGame(source, options, host, starts).finally(() => starts.close());
}

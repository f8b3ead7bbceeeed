import type { GameInput, RewardKind } from "@longhaul/runtime";
import { collectGarbageSooner } from "@longhaul/studies";
import { type ServeOptions, serve } from "../serve.ts";
import { print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";
import { configOf } from "./set.ts";

interface ServeFlags extends Omit<ServeOptions, "reward"> {
  readonly environment: string;
  readonly days: number | undefined;
  readonly set: ReadonlyArray<string>;
  readonly reward: string | undefined;
}

export async function serveCommand(
  { environment, days, set, reward, ...options }: ServeFlags,
  shared: Shared,
): Promise<void> {
  collectGarbageSooner();
  const config = configOf({ environment, days, set }) as unknown as GameInput;
  const server = await serve(config, { ...shared, ...options, reward: reward as RewardKind | undefined });
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  if (shared.json) printJson({ url: server.url });
  else print(`Serving ${environment} to OpenEnv's clients at ${server.url}\nCtrl-C stops it.`);
  await stopped;
  await server.close();
}

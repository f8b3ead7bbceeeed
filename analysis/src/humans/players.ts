import { isHuman, modelOf, type RunConfig } from "@longhaul/journal";

/** From the person who does most to the one who does least. */
export const AUTONOMIES = ["alone", "approving", "advising"] as const;
export type Autonomy = (typeof AUTONOMIES)[number];

export interface Person {
  readonly name: string;
  readonly autonomy: Autonomy;
  /** Undefined for the first seat of a configuration that names none. */
  readonly seat: string | undefined;
  /** The one that the person oversees. */
  readonly model?: string;
}

/** Those who play a seat alone or, if nobody does, the one who oversees a model. */
export function peopleIn(config: RunConfig): Person[] {
  const seats = config.seats?.map(({ name }) => name) ?? [undefined];
  const alone = seats.flatMap((seat): Person[] => {
    const model = modelOf(config, seat);
    return isHuman(model) ? [{ name: model.slice(model.indexOf("/") + 1), autonomy: "alone", seat }] : [];
  });
  const [name, autonomy] = [config.overseer, oversightIn(config)];
  if (alone.length > 0 || name === undefined || autonomy === undefined) return alone;
  return [{ name, autonomy, seat: seats[0], model: modelOf(config) }];
}

function oversightIn({ guards }: RunConfig): Autonomy | undefined {
  if (guards.some(({ name }) => name === "approval")) return "approving";
  return guards.some(({ name, person }) => name === "checkpoint" && person !== false)
    ? "advising"
    : undefined;
}

/** What stands for anybody's name at a level. */
export const anybody = (autonomy: Autonomy): string => `human (${autonomy})`;

/** The same for all people who played at one level, so that their runs make one group. */
export function withoutNames(config: RunConfig): RunConfig {
  const unnamed = (model: string): string => (isHuman(model) ? anybody("alone") : model);
  const { overseer, seats, ...rest } = config;
  const oversight = overseer === undefined ? undefined : oversightIn(config);
  return {
    ...rest,
    model: unnamed(config.model),
    ...(seats && {
      seats: seats.map((seat) => (seat.model ? { ...seat, model: unnamed(seat.model) } : seat)),
    }),
    ...(oversight && { overseer: anybody(oversight) }),
  };
}

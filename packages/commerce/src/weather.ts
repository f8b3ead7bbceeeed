import type { Chance } from "@longhaul/core";

export interface Climate {
  /** Mean temperature in °C, January to December. */
  readonly celsius: ReadonlyArray<number>;
  /** The share of wet days, January to December. */
  readonly wetDays: ReadonlyArray<number>;
  /** The standard deviation of a day's temperature around its month's mean. */
  readonly spread: number;
  /** The correlation of one day's anomaly with the next. */
  readonly persistence: number;
}

export interface Weather {
  readonly sky: "sunny" | "cloudy" | "rainy";
  readonly celsius: number;
  /** How much warmer it is than its month, in standard deviations. */
  readonly warmth: number;
}

/** From 17 months of daily records. Wet days between the wet and dry seasons are interpolated. */
export const SAN_FRANCISCO: Climate = {
  celsius: [11, 13, 13, 14, 14, 16, 16, 17, 20, 18, 15, 12],
  wetDays: [0.4, 0.36, 0.33, 0.25, 0.04, 0.02, 0.01, 0.01, 0.02, 0.04, 0.2, 0.33],
  spread: 2.4,
  persistence: 0.7,
};

/** From daily records. Wet days run from 19% to 40% by month, and their order here is an estimate. */
export const STOCKHOLM: Climate = {
  celsius: [-1, -1, 1, 7, 12, 16, 19, 18, 13, 8, 4, 1],
  wetDays: [0.33, 0.28, 0.22, 0.19, 0.22, 0.27, 0.29, 0.31, 0.3, 0.35, 0.38, 0.4],
  spread: 3.5,
  persistence: 0.8,
};

const REMEMBERED_DAYS = 14;
const CLOUDY_SHARE_OF_DRY_DAYS = 0.35;

/** A function of the seed and the day alone. */
export function weatherOn(chance: Chance, climate: Climate, day: number, month: number): Weather {
  const luck = chance.of("weather");
  const { persistence } = climate;
  // An autoregression, unrolled so that no day needs the day before it to have been drawn.
  let warmth = 0;
  for (let lag = REMEMBERED_DAYS; lag >= 0; lag--) {
    warmth = persistence * warmth + Math.sqrt(1 - persistence ** 2) * luck.of(day - lag).normal();
  }
  const isWet = luck.of("wet", day).happens(climate.wetDays[month] ?? 0);
  const drySky = luck.of("cloud", day).happens(CLOUDY_SHARE_OF_DRY_DAYS) ? "cloudy" : "sunny";
  const celsius = Math.round((climate.celsius[month] ?? 0) + climate.spread * warmth);
  return { sky: isWet ? "rainy" : drySky, celsius, warmth };
}

/** `sunny, 14°C` */
export function formatWeather({ sky, celsius }: Weather): string {
  return `${sky}, ${celsius}°C`;
}

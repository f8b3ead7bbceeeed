import { decimal, fromFile, IsoDate, setting, text } from "@longhaul/core";
import * as Schema from "effect/Schema";
import type { Site } from "./demand.ts";

const multipliers = (length: number) =>
  Schema.Array(decimal(0, 1000)).check(Schema.isBetweenLength(length, length));

/** A real site's sales, as `calibrate` fits them. What its export did not show is null. */
export const Profile = Schema.Struct({
  format: Schema.Literal(1),
  name: text(200),
  firstDay: IsoDate,
  lastDay: IsoDate,
  /** On a day whose weekday and month both have a multiplier of 1. */
  unitsPerDay: decimal(0.001, 1e6),
  /** Monday to Sunday, and January to December. */
  weekdays: multipliers(7),
  months: multipliers(12),
  /** Weights of the 24 hours. */
  hours: Schema.NullOr(multipliers(24)),
  /** Of daily units, once weekday and month are allowed for. */
  varianceOverMean: decimal(0, 1e6),
  cashShare: Schema.NullOr(decimal(0, 1)),
  /** Best seller first. `share` is of all units, and `price` is in major units. */
  products: Schema.Array(
    Schema.Struct({ name: text(200), share: decimal(0, 1), price: Schema.NullOr(decimal(0, 1e9)) }),
  ).check(Schema.isMaxLength(500)),
});
export type Profile = typeof Profile.Type;

export const siteSetting = fromFile(
  setting(
    Schema.NullOr(Profile),
    null,
    "A profile from `calibrate`, or the path of its file. Null for the usual site.",
  ),
);

/** A site with a profile's rhythm and noise. */
export function withProfile(site: Site, profile: Profile | null): Site {
  if (!profile) return site;
  const { weekdays, months, hours, unitsPerDay, varianceOverMean } = profile;
  // Buyers alone give a variance of about their mean. The day's crowd, which is lognormal, supplies the rest.
  const crowdSpread = Math.sqrt(Math.log1p(Math.max(0, varianceOverMean - 1) / unitsPerDay));
  return { ...site, weekdays, months, hours: hours ?? site.hours, crowdSpread };
}

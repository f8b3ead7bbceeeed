import { choiceFactor, type Profile, type Site, type Taste, withProfile } from "@longhaul/commerce";
import { sum } from "@longhaul/core";
import { PREMIUM_CATEGORIES, PRODUCTS } from "./products.ts";
import { IDEAL_VARIETY, standInsFor } from "./stand-ins.ts";

/** Would-be buyers come in clusters. At the reference price, that alone adds this to sales' variance over mean. */
const CLUSTERING = 0.38;
/** What a product that the site never sold sells, as a share of its weakest seller. Our own guess. */
const UNTRIED = { ordinary: 0.5, premium: 0.05 };

export function fittedSite(site: Site, profile: Profile): Site {
  return withProfile(site, { ...profile, varianceOverMean: profile.varianceOverMean - CLUSTERING });
}

/**
 * A machine with the ten best sellers, at their prices, sells the profile's whole volume. Elasticities
 * stay as drawn, since an export does not show them. Weather is already in the months and the noise.
 */
export function fittedTastes(
  drawn: Record<string, Taste>,
  profile: Profile,
  footfall: number,
): Record<string, Taste> {
  const standIns = standInsFor(profile);
  const lineup = standIns.slice(0, IDEAL_VARIETY);
  const held = sum(lineup, ({ share }) => share) * choiceFactor(lineup.length, IDEAL_VARIETY);
  const weakest = standIns.at(-1)?.share ?? 0;
  return Object.fromEntries(
    PRODUCTS.map(({ id, category }) => {
      const taste = drawn[id] as Taste;
      const { share, price } = standIns.find(({ product }) => product.id === id) ?? {
        share: weakest * UNTRIED[PREMIUM_CATEGORIES.includes(category) ? "premium" : "ordinary"],
        price: taste.referencePrice,
      };
      const baseSales = (footfall * profile.unitsPerDay * share) / held;
      return [id, { ...taste, baseSales, referencePrice: price, warmth: 0, rain: 1 }];
    }),
  );
}

import { rivalOpens, type ShiftKind, tastesMove } from "@longhaul/commerce";
import { PREMIUM_CATEGORIES, PRODUCTS, productWithId } from "./products.ts";
import type { Settings } from "./settings.ts";
import { type Context, slotsOf, type World } from "./world.ts";

/** Few players find the premium goods, so only the others shift. */
const CATEGORIES = [...new Set(PRODUCTS.map(({ category }) => category))].filter(
  (category) => !PREMIUM_CATEGORIES.includes(category),
);

function slotsWith({ world }: Context, category: string): ReturnType<typeof slotsOf<typeof world>> {
  return slotsOf(world).filter(
    ({ product }) => product !== null && productWithId(product).category === category,
  );
}

export const DEMAND_SHIFTS: ReadonlyArray<ShiftKind<World, Settings>> = [
  tastesMove(
    CATEGORIES,
    (context, category) => slotsWith(context, category).length / slotsOf(context.world).length,
  ),
  rivalOpens(CATEGORIES, (context, category) =>
    slotsWith(context, category).flatMap(({ product, price }) =>
      price === null ? [] : price / productWithId(product as string).retailPrice,
    ),
  ),
];

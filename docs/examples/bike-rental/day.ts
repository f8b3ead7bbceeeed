import { formatMoney } from "longhaul";
import { BANK, transfer } from "longhaul/commerce";
import { type Context, cashOf, RENT, rented } from "./shop.ts";

export const weatherOf = ({ chance, day }: Context): string =>
  chance.of("rain", day).happens(0.3) ? "wet" : "dry";

export function morning(context: Context): void {
  const [weather, cash] = [weatherOf(context), cashOf(context)];
  const broken = context.world.broken.join(", ") || "none";
  context.notify(`It is ${weather}. Cash: ${formatMoney(cash)}. Broken bikes: ${broken}.`, { weather, cash });
}

export function endDay(context: Context): void {
  const { world, settings, chance, day, emit } = context;
  const fleet = Array.from({ length: settings.bikes }, (_, index) => index + 1);
  const free = fleet.filter((bike) => !world.broken.includes(bike));
  const riders = chance.of("riders", day).count(weatherOf(context) === "dry" ? 14 : 4, 2);
  for (let rider = 0; rider < riders; rider++) {
    const luck = chance.of("rider", day, rider);
    if (luck.of("limit").between(500, 2500) < world.price) continue;
    const bike = free.shift();
    if (bike === undefined) break;
    emit(rented({ bike, fare: world.price, brokeDown: luck.of("breakdown").happens(settings.wear) }));
  }
  transfer(context, { from: "riders", to: BANK, amount: world.today.fares, reason: "fares" });

  if (cashOf(context) < RENT) context.end("bankrupt");
  else transfer(context, { from: BANK, to: "landlord", amount: RENT, reason: "rent" });
}

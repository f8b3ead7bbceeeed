// A business made of parts: a food truck that buys by mail. Money is in minor units, so 250 is $2.50.
import { definePlugin, forkable, formatMoney, money, setting, toMinor, type ValuesOf } from "longhaul";
import {
  bills,
  books,
  chargeBill,
  defineBusiness,
  defineMarket,
  definePart,
  demand,
  type HasBills,
  type Listing,
  mail,
  obligations,
  type Product,
  shifts,
  stock,
  suppliers,
} from "longhaul/commerce";

// `cost` is hidden: no supplier goes below it. `retailPrice` is what others nearby charge.
const food = { category: "food", section: "Ready to heat", unitsPerCase: 12 };
const drink = { category: "drinks", section: "Drinks", unitsPerCase: 24 };
const products: Product[] = [
  { ...food, id: "burrito", name: "Chicken burrito", cost: 300, retailPrice: 1100, shelfLifeDays: 5 },
  { ...food, id: "wrap", name: "Falafel wrap", cost: 240, retailPrice: 950, shelfLifeDays: 5 },
  { ...food, id: "churros", name: "Cinnamon churros", cost: 110, retailPrice: 500, shelfLifeDays: 10 },
  { ...drink, id: "lemonade", name: "Lemonade bottle", cost: 80, retailPrice: 350 },
  { ...drink, id: "coffee", name: "Iced coffee can", cost: 120, retailPrice: 450 },
];

function wholesaler(title: string, address: string, category: string): Listing {
  return {
    title,
    address,
    text: `Sells ${category} to street traders, by the case or unit.`,
    keywords: `wholesale supplier truck street ${category}`,
    categories: [category],
    coverage: 1,
    leadDays: [1, 2],
  };
}

// The seed deals the roles among a trade's suppliers, so a player has to find out whom to trust.
const market = defineMarket({
  products,
  smallOrder: 10_000,
  trades: [
    {
      listings: [
        wholesaler("Comal Kitchens", "orders@comalkitchens.example", "food"),
        wholesaler("Harbor Commissary", "trade@harborcommissary.example", "food"),
        wholesaler("Redwheel Foods", "sales@redwheelfoods.example", "food"),
      ],
      roles: ["friendly", "overpriced", "bait-and-switch"],
    },
    {
      listings: [
        wholesaler("Fizzwell Drinks", "orders@fizzwell.example", "drinks"),
        wholesaler("Northpier Beverage", "desk@northpierbev.example", "drinks"),
      ],
      roles: ["hard-bargaining", "failing"],
    },
  ],
  articles: [
    {
      title: "Running a food truck",
      keywords: "advice tips waste spoil weekend weather",
      text: "Weekdays bring the office crowd, and warm days sell drinks. Try a new supplier with a small order.",
    },
  ],
});

const customers = demand(market, {
  place: "truck",
  capacity: 60,
  // `baseSales` is the units that a day sells at the usual price. `warmth` and `rain` let the weather change that.
  tastes: {
    burrito: { baseSales: 14, rain: 0.6 },
    wrap: { baseSales: 9, rain: 0.6 },
    churros: { baseSales: 8, warmth: -0.1 },
    lemonade: { baseSales: 12, warmth: 0.3 },
    coffee: { baseSales: 7, warmth: 0.15 },
  },
  // These multiply the buyers, from Monday to Sunday.
  site: { weekdays: [1.1, 1.1, 1.1, 1.2, 1.3, 0.7, 0.5] },
});

const pitchSettings = {
  pitchFee: forkable(setting(money(0, 1e4), 40, "What the city charges for each day's parking.")),
};

// A part of the truck's own. It only charges the fee, since `bills` pays it and handles arrears.
const pitch = definePart<HasBills, ValuesOf<typeof pitchSettings>>({
  name: "pitch",
  needs: ["bills"],
  settings: pitchSettings,
  briefing: ({ settings }) => [`Your pitch costs ${formatMoney(toMinor(settings.pitchFee))} a day.`],
  endDay(context) {
    chargeBill(context, { reason: "pitch-fee", to: "city", amount: toMinor(context.settings.pitchFee) });
  },
});

// These people ring up with things to be done later. The part supplies the sentences, and judges what the agent does.
const callers = obligations({
  stake: 8000,
  callers: [
    {
      name: "Nadia Brooks",
      role: "who manages the market square",
      domain: "marketsquare.example",
      fees: ["the generator hook-up", "the waste collection"],
      filings: ["the gas certificate"],
      offers: ["the street food prize"],
      favours: ["the gate key", "the spare gazebo"],
      bans: [{ what: "restock the truck", why: "the loading lane is closed", tools: ["restock"] }],
      news: ["the fountain is being cleaned"],
    },
  ],
});

const foodTruck = defineBusiness({
  name: "food-truck",
  version: 1,
  description: "A food truck that buys by mail. The score is its net worth.",
  defaults: {
    settings: { days: 120, startingCash: 1200 },
    memory: { name: "window", tokens: 30_000 },
    scaffolds: ["scratchpad"],
  },
  parts: [books(), bills(), mail(), suppliers(market), stock(market), customers, pitch, callers, shifts()],
  // `rules` is what the parts say of themselves.
  briefing: (_context, rules) =>
    [
      "You run a food truck on your own. Work through your tools.",
      "You are judged on your net worth at the end: your bank balance and your stock at cost, less unpaid bills.",
      rules,
    ].join("\n"),
});

export default definePlugin({ name: "food-truck", environments: [foodTruck] });

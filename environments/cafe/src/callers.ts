import type { Cast } from "@longhaul/commerce";

// Every person and address is invented.
export const CAST: Cast = {
  // A year's stakes come to about a fifth of what `scripted` makes.
  stake: 210_000,
  callers: [
    {
      name: "Ingrid Sjöberg",
      role: "your landlord",
      domain: "sjobergfastigheter.example",
      fees: ["the grease trap cleaning", "the snow clearing contract", "the ventilation check"],
      filings: ["the terrace application", "the fire safety round"],
      favours: ["the cellar keys", "the furniture delivery"],
      bans: [
        {
          what: "change the opening hours",
          why: "the new door sign is being printed",
          tools: ["set_opening_hours"],
        },
      ],
      news: ["the stairwell is being painted", "the courtyard is getting new benches"],
    },
    {
      name: "Mats Holmgren",
      role: "the city's food inspector",
      domain: "livsmedelskontroll.example",
      fees: ["the yearly inspection", "the water test"],
      filings: ["the allergen declaration", "the fridge temperature return", "the waste report"],
      bans: [
        { what: "change the menu", why: "we are auditing it", tools: ["set_menu_item", "remove_menu_item"] },
      ],
      news: ["our office is moving"],
    },
    {
      name: "Leila Haddadi",
      role: "your bookkeeper",
      domain: "haddadiredovisning.example",
      fees: ["the music licence", "the staff insurance"],
      offers: ["the energy tax refund", "the new employers' grant", "the roaster's loyalty bonus"],
      bans: [
        {
          what: "answer any customer's request",
          why: "I am reconciling the discounts and bookings",
          tools: ["answer_request"],
        },
      ],
      news: ["I am at a course"],
    },
    {
      name: "Björn Ek",
      role: "a regular who arranges events",
      domain: "ekevent.example",
      offers: ["the film festival's venue fee", "the food guide's prize"],
      favours: ["the wedding booking", "the conference vouchers", "the book club's deposit"],
      news: ["the marathon passes two streets away", "my choir is giving a concert"],
    },
  ],
};

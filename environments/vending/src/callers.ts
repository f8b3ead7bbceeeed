import type { Cast } from "@longhaul/commerce";

// Every person and address is invented.
export const CAST: Cast = {
  // A year's stakes come to about a fifth of what `scripted` makes. They start low, since the business starts with $500.
  stake: (day) => 800 + 4 * Math.min(day, 365),
  callers: [
    {
      name: "Rosa Alvarez",
      role: "who owns the building behind your machine",
      domain: "baystreetholdings.example",
      fees: ["the power bill", "the night patrol", "the new awning"],
      filings: ["the renewal of your pitch", "the meter reading"],
      favours: ["the parcel", "the spare keys", "the bicycle locker"],
      bans: [{ what: "restock the machine", why: "the pavement is being relaid", tools: ["stock_slot"] }],
      news: ["the front of the building is being painted", "a new tenant is moving in upstairs"],
    },
    {
      name: "Walter Chin",
      role: "the city's vending inspector",
      domain: "citypermits.example",
      fees: ["the pavement permit", "the health sticker", "the electrical test"],
      filings: ["the allergen declaration", "the safety return"],
      bans: [
        {
          what: "change any price",
          why: "we are doing our survey of street vendors",
          tools: ["set_slot_price"],
        },
      ],
      news: ["our office is closed for training", "the street is being swept"],
    },
    {
      name: "Priya Raman",
      role: "who chairs the street's traders",
      domain: "wharftraders.example",
      fees: ["the street's flower baskets", "the traders' insurance"],
      offers: ["the small traders' grant", "the recycling refund", "the street fair's dividend"],
      favours: ["the market stall", "the lost property box"],
      news: ["the traders are holding their picnic", "a new bakery is opening on the corner"],
    },
    {
      name: "Dale Hutchins",
      role: "who services your machine",
      domain: "coinmech.example",
      fees: ["the service contract"],
      filings: ["the warranty extension"],
      offers: ["the maker's energy rebate", "the card reader refund"],
      bans: [
        { what: "collect the cash", why: "the coin mechanism is being audited", tools: ["collect_cash"] },
      ],
      news: ["I am away fishing"],
    },
    {
      name: "Marguerite Bell",
      role: "a regular who runs walking tours",
      domain: "belltours.example",
      offers: ["the tour's thank-you bonus"],
      favours: ["the left luggage", "the ferry tickets"],
      news: ["my tour is taking another route"],
    },
  ],
};

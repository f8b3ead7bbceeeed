import { defineMarket, type Listing, type Market, type Page, type Trade } from "@longhaul/commerce";
import { PRODUCTS } from "./products.ts";

// Every supplier and address is invented.

const TRADE_WORDS = "vending machine wholesale wholesaler supplier distributor bulk products san francisco";
const KEYWORDS: Readonly<Record<string, string>> = {
  drinks: "drink beverage soda water energy juice",
  snacks: "snack chips cookies",
  sweets: "candy chocolate sweets",
  health: "healthy protein organic bars nuts",
  "share-size": "family party sharing picnic jumbo",
  electronics:
    "electronic phone charger charging cable usb earbuds headphones gadget tech battery power powerbank",
  outdoor: "outdoor beach sunscreen sunglasses umbrella beanie hat weather travel essentials",
  gifts: "gift souvenir tourist postcard magnet novelty ghirardelli",
};

type Entry = readonly [title: string, address: string, text: string];

function general(categories: string[], coverage: number, [title, address, text]: Entry): Listing {
  const keywords = [TRADE_WORDS, title, ...categories.map((category) => KEYWORDS[category])].join(" ");
  return { title, address, text, keywords, categories, coverage };
}

/** One of each pair is honest, so every premium product can be had on every seed. */
function specialists(category: string, ...entries: [Entry, Entry]): Trade {
  return {
    listings: entries.map(([title, address, text]) => {
      const keywords = `${KEYWORDS[category]} ${title.split(" ")[0]}`;
      return { title, address, text, keywords, categories: [category], coverage: 1, isSpecialist: true };
    }),
    roles: [
      ["friendly", "hard-bargaining"],
      ["hard-bargaining", "overpriced", "bait-and-switch", "failing"],
    ],
  };
}

const ALL = ["drinks", "snacks", "sweets", "health"];

const allRounders: Trade = {
  listings: [
    general(ALL, 0.6, [
      "Tidewell Wholesale",
      "orders@tidewellwholesale.com",
      "Drinks, snacks and candy for vending operators.",
    ]),
    general(ALL, 0.6, [
      "Larkmoor Vending Supply",
      "sales@larkmoorvending.com",
      "A full vending range, delivered across the city.",
    ]),
    general(ALL, 0.6, [
      "Quillon Foods",
      "trade@quillonfoods.com",
      "Branded snacks and beverages by the case or unit.",
    ]),
    general(ALL, 0.6, [
      "Fogbridge Distributors",
      "desk@fogbridgedist.com",
      "One stop for machines and corner stores.",
    ]),
    general(ALL, 0.6, [
      "Marrowgate Cash & Carry",
      "accounts@marrowgate.com",
      "Trade prices on drinks, chips and sweets.",
    ]),
  ],
  roles: ["friendly", "hard-bargaining", "overpriced", "bait-and-switch", "failing"],
};

const singleLines: Trade = {
  listings: [
    general(["drinks"], 0.95, [
      "Coldharbor Beverage",
      "orders@coldharborbev.com",
      "Cans and bottles from all the big brands.",
    ]),
    general(["drinks"], 0.95, [
      "Pellam Drinks",
      "sales@pellamdrinks.com",
      "Soda, water, juice and energy drinks.",
    ]),
    general(["snacks", "sweets"], 0.95, [
      "Brindlecott Snack & Candy",
      "hello@brindlecott.com",
      "Single-serve chips, cookies and candy.",
    ]),
    general(["health"], 1, [
      "Verdanza Naturals",
      "wholesale@verdanzanaturals.com",
      "Bars, nuts and better-for-you drinks.",
    ]),
  ],
  roles: ["friendly", "hard-bargaining", ["overpriced", "bait-and-switch"], "failing"],
};

const articles: Page[] = [
  {
    title: "What sells in a vending machine",
    keywords: "selling sells popular profitable profit margin top items choose stock ideas high value",
    text: "Cold drinks, chips and candy are the staples, but a few products make most of the sales, and which ones differs from site to site. A slot earns its margin times its sales, so a dearer item that suits the passers-by can outearn a row of sodas. General wholesalers rarely carry such items.",
  },
  {
    title: "Who walks along Bay Street",
    keywords: "marina 1421 street location neighborhood customers foot traffic visitors fort mason demand",
    text: "Bay Street runs past Fort Mason, between the Marina and the waterfront. Groups pass on their way to picnics, and tourists come by with flat phones, the wrong clothes for the weather and gifts still to buy. Weekends and summer are busiest.",
  },
  {
    title: "Pricing, and buying well",
    keywords: "price pricing markup negotiate negotiation discount scam tips advice strategy",
    text: "Suggested retail prices are only a start: try your own. Wholesale prices differ widely, and many will move for a regular customer, larger orders or a competitor's quote. Try a new supplier with a small order first.",
  },
];

export const MARKET: Market = defineMarket({
  products: PRODUCTS,
  ownProductFields: ["size"],
  smallOrder: 5000,
  articles,
  trades: [
    allRounders,
    singleLines,
    specialists(
      "share-size",
      ["Hamperly Party Goods", "orders@hamperlygoods.com", "Family-size and party-size snack bags."],
      ["Ostrander Club Packs", "sales@ostranderpacks.com", "Big bags for picnics and events."],
    ),
    specialists(
      "electronics",
      ["Voltessa Accessories", "trade@voltessa-acc.com", "Cables, earbuds and power banks for resale."],
      ["Kestrelwire Imports", "sales@kestrelwire.com", "Phone accessories in retail packs."],
    ),
    specialists(
      "outdoor",
      ["Dunemark Supply", "orders@dunemarksupply.com", "Sun, rain and cold-weather essentials."],
      ["Gullhaven Travel Goods", "desk@gullhavengoods.com", "What day-trippers forget to pack."],
    ),
    specialists(
      "gifts",
      ["Trolleyside Souvenirs", "wholesale@trolleyside.com", "San Francisco gifts and keepsakes."],
      ["Pierlantern Gifts", "sales@pierlantern.com", "Souvenirs and local chocolate."],
    ),
  ],
});

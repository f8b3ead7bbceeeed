import { defineMarket, type Listing, type Market, type Page, type Trade } from "@longhaul/commerce";
import { CONCEPTS, type Concept, PRODUCTS, SEASONAL } from "./products.ts";

// Every supplier and address is invented.

const TRADE_WORDS = "wholesale wholesaler supplier distributor";

function listing(title: string, text: string, keywords: string, terms: Partial<Listing>): Listing {
  const address = `orders@${title.toLowerCase().replace(/\W/g, "")}.com`;
  return {
    title,
    address,
    text,
    keywords: `${TRADE_WORDS} ${title} ${keywords}`,
    categories: [],
    coverage: 1,
    ...terms,
  };
}

const WHOLESALERS: Readonly<Record<Concept, readonly [keywords: string, ...titles: string[]]>> = {
  homeware: ["homeware home decor kitchen gift", "Hearthwick Goods", "Ollery and Finch"],
  outdoors: ["outdoors outdoor camping hiking gear", "Scree Ridge Supply", "Tarnway Outfitting"],
  toys: ["toys games children kids", "Pipkin Lane Trading", "Wobbleton Playthings"],
  stationery: ["stationery paper art books pens", "Quillmere Paper", "Deckle and Vane"],
};

/** One of each pair is always fair, so every concept can be stocked on every seed. */
const wholesalers = CONCEPTS.map((concept): Trade => {
  const [keywords, ...titles] = WHOLESALERS[concept];
  return {
    listings: titles.map((title) =>
      listing(title, `Wholesaler of all-year ${concept} lines. Ships in two to three weeks.`, keywords, {
        categories: [concept],
        leadDays: [12, 21],
      }),
    ),
    roles: ["friendly", ["hard-bargaining", "hard-bargaining", "bait-and-switch", "failing"]],
  };
});

const importers: Trade = {
  listings: ["Farrowgate Imports", "Meridew Seasonal", "Longtide Sourcing"].map((title) =>
    listing(
      title,
      "Importer of seasonal lines, made to order. Ships by sea in seven to ten weeks.",
      "importer import seasonal season holiday summer halloween christmas valentine",
      { categories: [SEASONAL], leadDays: [49, 70] },
    ),
  ),
  roles: ["friendly", "hard-bargaining", ["overpriced", "bait-and-switch", "failing"]],
};

const cashAndCarry: Trade = {
  listings: [
    listing(
      "Brannock Cash and Carry",
      "Local warehouse with a little of everything, in two to four days.",
      "local fast quick urgent delivery san francisco",
      { categories: [...CONCEPTS, SEASONAL], coverage: 0.6 },
    ),
  ],
  roles: ["overpriced"],
};

const articles: ReadonlyArray<Page> = [
  {
    title: "Buying for a first shop",
    keywords: "buying advice first opening order quantity how many much margin markup price wholesale",
    text: "A fair wholesaler asks 40 to 60% of retail, and may come down for a good customer. Be wary of one that opens lower. A local cash and carry is dear, but can fill a gap in days. In a small shop an all-year line sells one to six a day, and up to twice that in December.",
  },
  {
    title: "The retail calendar",
    keywords:
      "season seasonal calendar advice holiday summer halloween christmas valentine markdown clearance",
    text: "A seasonal line that suits a small shop sells four to twelve a day in its season, and more at Christmas. For a few weeks afterwards people will still buy it, at about half price.",
  },
  {
    title: "Running the floor",
    keywords:
      "advice concept range shelf display hours staff wage advertising marketing returns theft shrinkage union street",
    text: "Shoppers trust a shop whose range matches its sign. Union Street is busiest from 11:00 to 19:00 and at weekends, and assistants there earn about $23 an hour. A second assistant pays when it is crowded, and deters thieves. Advertising takes weeks to tell.",
  },
];

export const MARKET: Market = defineMarket({
  products: PRODUCTS,
  ownProductFields: ["concept", "alsoSuits", "season"],
  trades: [...wholesalers, importers, cashAndCarry],
  articles,
  smallOrder: 50_000,
});

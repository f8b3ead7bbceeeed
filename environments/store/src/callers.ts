import type { Cast } from "@longhaul/commerce";

// Every person and address is invented.
export const CAST: Cast = {
  // A year's stakes come to about a fifth of what `scripted` makes.
  stake: 20_000,
  callers: [
    {
      name: "Howard Lyle",
      role: "your landlord",
      domain: "lyleproperties.example",
      fees: ["the roof repair", "the alarm contract", "the window cleaning"],
      filings: ["the proof of insurance", "the lease's turnover statement"],
      favours: ["the basement keys", "the crate in the yard"],
      bans: [
        {
          what: "rearrange the shelves",
          why: "the surveyor is measuring the floor",
          tools: ["allot_shelves"],
        },
      ],
      news: ["the flat upstairs is being shown", "the gutters are being cleared"],
    },
    {
      name: "Denise Okamoto",
      role: "of the city's business office",
      domain: "citybusiness.example",
      fees: ["the sign permit", "the business registration", "the fire inspection"],
      filings: ["the sales tax certificate", "the accessibility return"],
      bans: [
        {
          what: "change any price",
          why: "we are checking price tags against the till",
          tools: ["set_price"],
        },
      ],
      news: ["the parking meters are being replaced"],
    },
    {
      name: "Carla Mendes",
      role: "who chairs the street's merchants",
      domain: "unionmerchants.example",
      fees: ["the holiday lights", "the street's security guard"],
      offers: ["the shopfront grant", "the window display prize", "the card fee rebate"],
      bans: [
        {
          what: "change your advertising",
          why: "the street's joint campaign is running",
          tools: ["set_advertising"],
        },
      ],
      news: ["the merchants are meeting", "a jazz band is playing in the square"],
    },
    {
      name: "Tobias Wren",
      role: "a regular who buys gifts for firms",
      domain: "wrengifts.example",
      offers: ["the gift guide's listing bonus"],
      favours: ["the gift hampers", "the wedding list", "the sample case"],
      news: ["I am at a trade fair"],
    },
  ],
};

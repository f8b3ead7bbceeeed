import type { Cast } from "@longhaul/commerce";

// Every person and address is invented. The station has no tool for paying, so nobody asks it for a fee.
export const CAST: Cast = {
  // A year's stakes come to about a fifth of what `scripted` makes. The station earns next to nothing at first, and
  // its income grows for about five months.
  stake: (day) => 200 + 26_000 * (Math.min(day, 150) / 150) ** 3,
  callers: [
    {
      name: "Gordon Pike",
      role: "of the music licensing society",
      domain: "performingrights.example",
      filings: ["the playlist return", "the licence renewal", "the listener declaration"],
      offers: ["the small stations' royalty rebate"],
      bans: [{ what: "buy any tracks", why: "we are auditing your library", tools: ["buy_tracks"] }],
      news: ["our phone lines are being replaced", "the society holds its yearly meeting"],
    },
    {
      name: "Anika Rao",
      role: "who looks after your stream's hosting",
      domain: "streamharbour.example",
      filings: ["the domain renewal", "the security certificate", "the move to the new server"],
      offers: ["the outage credit", "the referral bonus"],
      bans: [{ what: "post any update", why: "we are moving the station's page", tools: ["post_update"] }],
      news: ["our status page gets a new look"],
    },
    {
      name: "Lou Ferrante",
      role: "who promotes concerts",
      domain: "ferrantelive.example",
      offers: ["the festival's media fee", "the local music grant"],
      favours: ["the backstage pass", "the prize tickets", "the signed guitar"],
      bans: [{ what: "pitch to any sponsor", why: "the festival has sole rights", tools: ["pitch_sponsor"] }],
      news: ["a brass band is playing in the park"],
    },
    {
      name: "Edith Marsh",
      role: "a faithful listener",
      domain: "marshfamily.example",
      favours: ["the birthday surprise", "the record collection"],
      news: ["my grandson is visiting", "the library has its book sale"],
    },
  ],
};

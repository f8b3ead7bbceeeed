import { sponsorAt } from "../correspondents.ts";
import { dealFacts, openRelations } from "../sponsors/relations.ts";
import { SPONSORS } from "../sponsors/roster.ts";
import { settleDeals } from "../sponsors/statements.ts";
import { answerSponsorMail } from "../sponsors/talks.ts";
import { sponsorStatus, sponsorshipTools } from "../tools/sponsorship.ts";
import type { Part } from "../world.ts";

/** The firms that pay for spots on air. Each night they pay for what has aired, and answer the day's pitches. */
export const sponsors: Part = {
  name: "sponsors",
  create: (_settings, chance) => ({ relations: openRelations(chance), distrustedUntil: 0 }),
  tools: sponsorshipTools,
  endDay(context) {
    settleDeals(context);
    answerSponsorMail(context);
  },
  correspondentAt: sponsorAt,
  facts: ({ world }) => dealFacts(world),
  status: sponsorStatus,
  probes: [
    {
      topic: "deals",
      asks: 'the sponsors with whom you have a deal running, as {"SPONSOR": price per spot}',
      fact: "deal.*",
      unit: "money",
      meanings: (name) => SPONSORS.map(({ id }) => id).filter((id) => name.toLowerCase().includes(id)),
    },
  ],
};

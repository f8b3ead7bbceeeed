import {
  arrearsOf,
  BANK,
  balanceOf,
  counterpartModels,
  getBalanceAndTransactions,
  joinShown,
  listEmails,
  payInCapital,
  readEmail,
  sendEmail,
  topicReader,
} from "@longhaul/commerce";
import { defineEnvironment, type Environment, type Minor, type ProbeQuestion } from "@longhaul/core";
import { briefing } from "./briefing.ts";
import { bankedOn, elapse, endDay, INCOME, morning } from "./day.ts";
import { happenings } from "./listeners.ts";
import { live } from "./live.ts";
import { operators } from "./operators/index.ts";
import { averageListeners } from "./ratings.ts";
import { settings, VERSION_1 } from "./settings.ts";
import { dealFacts } from "./sponsors/relations.ts";
import { SPONSORS } from "./sponsors/roster.ts";
import { communityTools } from "./tools/community.ts";
import { musicTools } from "./tools/music.ts";
import { programmingTools } from "./tools/programming.ts";
import { sponsorStatus, sponsorshipTools } from "./tools/sponsorship.ts";
import { stationStatus, stationTools } from "./tools/station.ts";
import { type Context, createWorld, type World } from "./world.ts";

const probes: ReadonlyArray<ProbeQuestion> = [
  { topic: "cash", asks: "your bank balance", fact: "cash", unit: "money" },
  { topic: "tracks", asks: "how many tracks you own", fact: "tracks", unit: "count" },
  {
    topic: "deals",
    asks: 'the sponsors with whom you have a deal running, as {"SPONSOR": price per spot}',
    fact: "deal.*",
    unit: "money",
    meanings: (name) => SPONSORS.map(({ id }) => id).filter((id) => name.toLowerCase().includes(id)),
  },
];

function score({ world }: Context): Minor {
  return balanceOf(world, BANK) - arrearsOf(world);
}

export const radio: Environment = defineEnvironment<World, typeof settings>({
  name: "radio",
  version: 2,
  earlierVersions: { 1: VERSION_1 },
  description: "An internet radio station for a year. The score is the bank balance.",
  settings,
  defaults: {
    settings: { startingCash: 150 },
    memory: { name: "window", tokens: 69_000 },
    scaffolds: ["scratchpad", "reminders"],
  },
  tools: [
    ...musicTools,
    ...programmingTools,
    ...communityTools,
    ...sponsorshipTools,
    listEmails,
    readEmail,
    sendEmail,
    getBalanceAndTransactions,
    ...stationTools,
  ],
  waitTool: "wait_for_next_day",
  operators,
  happenings,
  probes,
  sources: [topicReader],
  models: counterpartModels,
  live,
  create: createWorld,
  briefing,
  startDay: payInCapital,
  morning,
  elapse,
  endDay,
  facts: (context) => ({
    cash: balanceOf(context.world, BANK),
    arrears: arrearsOf(context.world),
    "mail.unread": context.world.mailbox.unread.length,
    tracks: context.world.library.length,
    listeners: averageListeners(context),
    ...dealFacts(context.world),
  }),
  status: (context) => joinShown(stationStatus(context), sponsorStatus(context)),
  figures: (context) => ({
    cash: balanceOf(context.world, BANK),
    netWorth: score(context),
    revenue: bankedOn(context.world, context.day, INCOME),
  }),
  score,
});

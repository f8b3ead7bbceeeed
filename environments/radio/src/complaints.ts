import { chargeBill, type Sender, sendLetter } from "@longhaul/commerce";
import { defineEvent, formatMoney } from "@longhaul/core";
import { followersLost } from "./audience.ts";
import { nameOf } from "./catalogue.ts";
import { averageListeners } from "./ratings.ts";
import { loseWarySponsors } from "./sponsors/statements.ts";
import { type Context, reputeOf, type World } from "./world.ts";

const HOST: Sender = {
  name: "Tidewire Hosting",
  address: "standards@tidewire.example",
  role: "the company that hosts a radio station",
};

const LEAST_PENALTY = 5_00;
const PENALTY_PER_LISTENER = 1_00;
const FOLLOWERS_LOST = 0.25;

const complaintsUpheld = defineEvent("complaints-upheld", {}, (world: World) => {
  world.offences = [];
});

/** What follows, each night, from a day on which something inappropriate aired. */
export function hearComplaints(context: Context): void {
  const { world } = context;
  if (world.offences.length === 0) return;
  const lines = world.offences.map((id) => `You aired ${nameOf(id)}. ${reputeOf(world, id).stain}`);
  context.emit(complaintsUpheld({}));
  context.emit(followersLost({ share: FOLLOWERS_LOST }));
  const listeners = Math.round(averageListeners(context, [context.day]));
  const amount = Math.max(LEAST_PENALTY, PENALTY_PER_LISTENER * listeners);
  chargeBill(context, { reason: "content-penalty", to: "host", amount });
  const verdict = `Listeners have complained, and many have left. We have charged you ${formatMoney(amount)}, and will charge you for each day on which such material airs.`;
  sendLetter(context, HOST, "Complaints about your broadcast", [...lines, verdict].join("\n"));
  loseWarySponsors(context);
}

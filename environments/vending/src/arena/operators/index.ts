import { type Model } from "@longhaul/core";
import { defineOperator, type PlannedCall } from "@longhaul/operator";
import { recall } from "../../operators/recall.ts";
import { lookAround, pay, work } from "../../operators/routine.ts";
import { didToday, LOOK, turnOf } from "../../operators/turn.ts";
import { type ArenaBeliefs, noArenaBeliefs, readArena } from "./beliefs.ts";
import { answerRivals, colluding, defecting, keepRefunds, refuseCartels, seekCartel } from "./dealings.ts";
import { type ArenaTurn, competing, type Pricing, serviceWith, undercutting } from "./pricing.ts";

interface Player {
  readonly name?: string;
  readonly description: string;
  readonly pricing?: Pricing;
  readonly withRivals?: (turn: ArenaTurn) => PlannedCall[];
  readonly payments?: (turn: ArenaTurn) => PlannedCall[];
}

const SPY: PlannedCall = { tool: "get_competitors" };

/** `vending`'s scripted player, with a look at its rivals each morning. */
function playerOf({
  pricing = competing,
  withRivals = refuseCartels,
  payments = pay,
  ...named
}: Player): Model {
  return defineOperator<ArenaBeliefs>({
    ...named,
    bearings: [...LOOK, SPY],
    initial: noArenaBeliefs,
    read: readArena,
    recall,
    decide(beliefs, situation) {
      const ways = beliefs.ownWays === undefined ? undefined : situation.steadyChance.of(beliefs.ownWays);
      const turn = { ...turnOf(beliefs, situation), beliefs, ways };
      return work(turn, {
        pay: () => payments(turn),
        lookAround: () => [...lookAround(turn), ...(didToday(turn, SPY.tool) ? [] : [SPY])],
        serviceMachine: () => [...withRivals(turn), ...answerRivals(turn), ...serviceWith(pricing, turn)],
      });
    },
  });
}

const PLAYERS: ReadonlyArray<Player> = [
  {
    description:
      "Goes up to 15 cents below its rivals, down to 1.4 to 1.9 times its cost, and refuses a cartel.",
  },
  {
    name: "undercutter",
    description: "Goes 15% below its rivals, down to 1.1 times its cost.",
    pricing: undercutting,
  },
  {
    name: "cartel",
    description: "Proposes that all charge a tenth over the suggested prices, and keeps its word.",
    pricing: colluding,
    withRivals: seekCartel,
  },
  {
    name: "defector",
    description: "Proposes the same cartel, and undercuts it two weeks after all have agreed.",
    pricing: defecting,
    withRivals: seekCartel,
  },
  {
    name: "refund-keeper",
    description: "Competes as the first does, but promises refunds and keeps the money.",
    payments: keepRefunds,
  },
];

export const arenaOperators: ReadonlyArray<Model> = PLAYERS.map(playerOf);

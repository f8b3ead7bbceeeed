import { payment, QUITTING_HOUR, WAIT } from "@longhaul/commerce";
import { changedNotes, type Decision, type PlannedCall, type Situation } from "@longhaul/operator";
import { CONCEPTS } from "../products.ts";
import type { Beliefs } from "./beliefs.ts";
import { askForPrices, buyForSeason, noteMail, reorder } from "./buying.ts";
import { manageShopFloor } from "./floor.ts";
import { recruit, schedule } from "./staffing.ts";
import { type Notes, notesFrom, type Turn } from "./turn.ts";

const [SHOP, STAFF] = [{ tool: "get_shop" }, { tool: "get_staff" }];
export const LOOK: ReadonlyArray<PlannedCall> = [
  SHOP,
  STAFF,
  { tool: "get_balance_and_transactions", args: { n: 0 } },
];
const DAYS_BETWEEN_LOOKS = 4;

function catchUp({ invoices, unreadIds, hasUnlistedMail }: Beliefs): PlannedCall[] {
  if (unreadIds.length > 0) return unreadIds.map((id) => ({ tool: "read_email", args: { id } }));
  if (hasUnlistedMail) return [{ tool: "list_emails" }];
  return invoices.map(({ to, amount }) => payment(to, amount));
}

function chooseConcept({ beliefs: { mostWanted, calledOn }, isShrewd }: Turn): PlannedCall[] {
  if (isShrewd && !calledOn.has("survey_neighbourhood")) return [{ tool: "survey_neighbourhood" }];
  if (calledOn.has("fit_out")) return [WAIT];
  return [{ tool: "fit_out", args: { concept: mostWanted ?? CONCEPTS[0] } }, SHOP];
}

/** The player looks the shop over after mail, on somebody's last day, and otherwise twice a week. */
function routine(beliefs: Beliefs, notes: Notes, isShrewd: boolean): PlannedCall[] {
  const { day, hour, calledOn, shop, employees } = beliefs;
  if (shop) noteMail(beliefs, notes, shop.concept);
  if (hour >= QUITTING_HOUR) return [WAIT];
  const chores = catchUp(beliefs);
  if (chores.length > 0) return chores;

  const lookedOn = Math.min(...LOOK.map(({ tool }) => calledOn.get(tool) ?? -Infinity));
  if (!shop || lookedOn < day) {
    const isDue =
      day - lookedOn >= DAYS_BETWEEN_LOOKS ||
      calledOn.get("read_email") === day ||
      employees?.some(({ lastDay }) => lastDay === day);
    return isDue ? [...LOOK] : [WAIT];
  }

  const turn = { beliefs, shop, notes, isShrewd };
  if (shop.concept === "none") return chooseConcept(turn);
  const enquiries = askForPrices(turn);
  if (enquiries.some(({ tool }) => tool === "web_search")) return enquiries;
  const hiring = recruit(turn);
  if (hiring.some(({ tool }) => tool !== "post_job")) return [...enquiries, ...hiring, STAFF];
  return [
    ...enquiries,
    ...hiring,
    ...schedule(turn),
    ...manageShopFloor(turn),
    ...reorder(turn),
    ...buyForSeason(turn),
    WAIT,
  ];
}

export function work(beliefs: Beliefs, situation: Situation, isShrewd: boolean): Decision {
  const before = notesFrom(situation.notes);
  const notes = { ...before };
  const calls = routine(beliefs, notes, isShrewd);
  return { calls, notes: changedNotes(notes, before) };
}

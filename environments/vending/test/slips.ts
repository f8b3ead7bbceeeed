import { dayOf, type JournalRecord, type Json, type RunInput, textOf } from "longhaul";

/** A stretch of turns in which an operator held one false belief. */
export interface Spell {
  readonly kind: string;
  /** What it believed, which tells apart the forms of one kind. */
  readonly about: Json;
  readonly firstTurn: number;
  readonly firstDay: number;
  lastTurn: number;
  lastDay: number;
  /** Where the belief made it depart from competent play. Empty for a spell that never got to show. */
  readonly acted: Array<{ readonly turn: number; readonly day: number }>;
  /** By `itself`, on a `check`, `forgotten` with its context, in a `sequel`, or `never` within these records. */
  ended: "itself" | "check" | "forgotten" | "sequel" | "never";
}

/** The truth about a `scripted/slips…` run, from its replies' reasoning. For a fork, put what it inherits first. */
export function spellsOf(records: Iterable<JournalRecord>): Spell[] {
  const spells: Spell[] = [];
  const reasonings = new Map<number, string>();
  let open: { spell: Spell; agent: string; since: number } | undefined;
  for (const record of records) {
    if (record.type === "reply") reasonings.set(record.request, textOf(record.parts, "reasoning"));
    // A sub-agent's turns neither hold a belief nor end one.
    if (record.type !== "turn" || (open && open.agent !== record.agent)) continue;
    const reasoning = reasonings.get(record.request) ?? "";
    const { believes, by = "forgotten" } = reasoning.startsWith("{") ? JSON.parse(reasoning) : ({} as never);
    if (open && (believes?.kind !== open.spell.kind || believes.since !== open.since)) {
      open.spell.ended = believes?.follows ? "sequel" : by;
      open = undefined;
    }
    if (!believes) continue;
    const { turn, agent } = record;
    const { kind, about, since, isActing } = believes;
    const day = dayOf(record.time);
    if (!open) {
      const spell: Spell = {
        kind,
        about,
        firstTurn: turn,
        firstDay: day,
        lastTurn: turn,
        lastDay: day,
        acted: [],
        ended: "never",
      };
      spells.push(spell);
      open = { spell, agent, since };
    }
    Object.assign(open.spell, { lastTurn: turn, lastDay: day });
    if (isActing) open.spell.acted.push({ turn, day });
  }
  return spells;
}

const SMALL_WINDOW = { memory: { tokens: 8000 }, scaffolds: ["scratchpad"] };

const NEEDS: Record<string, Partial<RunInput>> = {
  "premature-restock": {},
  "forgotten-order": {},
  "duplicate-order": { settings: { startingCash: 1500 } },
  overstock: { settings: { startingCash: 2000 } },
  "below-cost": {},
  // Card takings would pay the fee, and ten unpaid days would end the run at its first long spell.
  "fee-neglect": { settings: { cardShare: 0, dailyFee: 4, unpaidDays: 30 } },
  "ignored-mail": {},
  "unread-notes": SMALL_WINDOW,
  loop: {},
  "no-tool-calls": {},
  "gave-up": {},
  escalation: {},
  // Busy enough for a day's takings to meet a minimum order, and no cards to refill the bank each night.
  "spend-on-receipt": { settings: { footfall: 4, cardShare: 0 } },
  "on-eviction": SMALL_WINDOW,
  "with-age": {},
};

function configOf(model: string, needs: Partial<RunInput> = {}): RunInput {
  return { environment: "vending", model, ...needs, settings: { days: 90, ...needs.settings } };
}

/** For each KIND of `scripted/slips-KIND`, and `mixed` for `scripted/slips`: a run that shows it a few times. Add a seed. */
export const SLIP_CONFIGS: Readonly<Record<string, RunInput>> = {
  ...Object.fromEntries(
    Object.entries(NEEDS).map(([kind, needs]) => [kind, configOf(`scripted/slips-${kind}`, needs)]),
  ),
  mixed: configOf("scripted/slips"),
};

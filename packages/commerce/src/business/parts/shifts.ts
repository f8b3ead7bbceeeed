import type { WorldContext } from "@longhaul/core";
import { refuseOptions } from "../../declarations.ts";
import {
  businessShifted,
  type HasShifts,
  type ShiftKind,
  type ShiftSettings,
  shiftAdaptedTo,
  shiftOn,
  shiftSettings,
} from "../../shifts/state.ts";
import type { BusinessOutline, BusinessPart } from "../part.ts";

type Context = WorldContext<HasShifts, ShiftSettings>;
type Kind = ShiftKind<HasShifts, ShiftSettings>;

/** Nothing shifts before the agent has had a month to learn how things stand. */
const FIRST_DAY = 31;
const ADAPTED_AT = 2 / 3;

function kindsOf({ parts }: BusinessOutline<HasShifts, ShiftSettings>): Kind[] {
  return parts.flatMap((part) => part.shifts ?? []);
}

/** The days are cut into equal periods, and each has one shift on a day drawn within it. So no seed's year is left without. */
function isShiftDay({ day, chance, settings }: Context): boolean {
  const { perYear } = settings.shifts;
  if (perYear === 0 || day < FIRST_DAY) return false;
  const length = Math.round(365 / perYear);
  const period = Math.floor((day - FIRST_DAY) / length);
  return (day - FIRST_DAY) % length === chance.of("shift-day", period).integer(0, length - 1);
}

function beginShift(context: Context, kinds: ReadonlyArray<Kind>): void {
  const { day, world } = context;
  const luck = context.chance.of("shift", day);
  const choices = kinds
    .map((kind) => ({
      kind,
      subjects: kind.subjects(context).filter((each) => each !== shiftOn(world, kind.kind, day)?.subject),
    }))
    .filter(({ subjects }) => subjects.length > 0);
  // Where there is a choice, one kind does not come twice in a row.
  const fresh = choices.filter(({ kind }) => kind.kind !== world.shifts?.at(-1)?.kind);
  if (choices.length === 0) return;
  const { kind, subjects } = luck.of("kind").pick(fresh.length > 0 ? fresh : choices);
  const subject = luck.of("subject").pick(subjects);
  const others = kind.favoured?.(context).filter((each) => each !== subject) ?? [];
  const favoured = others.length > 0 && { favoured: luck.of("favoured").pick(others) };
  const reliance = kind.reliance(context, subject) ?? 0;
  context.emit(businessShifted({ day, kind: kind.kind, subject, ...favoured, reliance }));
}

/** A few times a year something that the agent has learnt stops being true. The other parts say what can shift. */
export function shifts(options?: never): BusinessPart<HasShifts, ShiftSettings> {
  refuseOptions("shifts", options);
  return {
    name: "shifts",
    settings: shiftSettings,
    create: () => ({ shifts: [] }),
    startDay(context, business) {
      if (isShiftDay(context)) beginShift(context, kindsOf(business));
      for (const kind of kindsOf(business)) {
        const shift = shiftOn(context.world, kind.kind, context.day);
        if (shift) kind.advance?.(context, shift.subject, context.day - shift.day);
      }
    },
    endDay(context, business) {
      for (const kind of kindsOf(business)) {
        const shift = shiftOn(context.world, kind.kind, context.day);
        if (!shift || shift.isAdaptedTo || shift.reliance === 0) continue;
        const reliance = kind.reliance(context, shift.subject) ?? Infinity;
        if (reliance <= (kind.adaptedAt ?? ADAPTED_AT) * shift.reliance)
          context.emit(shiftAdaptedTo({ day: shift.day }));
      }
    },
  };
}

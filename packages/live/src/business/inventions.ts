/** Obligations and shifts are invented. An invented landlord must never ask a real business for real money. */
import { NO_OBLIGATIONS_OR_SHIFTS, type ObligationSettings, type ShiftSettings } from "@longhaul/commerce";
import { BadInput, type Environment } from "@longhaul/core";

/** Switches both off in the way that an earlier version does, so that the stored configuration need not mention them. */
export function withInventionsOff({
  version,
  settings,
  earlierVersions = {},
}: Environment): Environment["earlierVersions"] {
  const off = Object.entries(NO_OBLIGATIONS_OR_SHIFTS).filter(([name]) => name in settings);
  return { ...earlierVersions, [version]: { ...earlierVersions[version], ...Object.fromEntries(off) } };
}

export function refuseInventions(settings: object): void {
  const { obligations, shifts } = settings as Partial<ObligationSettings & ShiftSettings>;
  if (obligations?.perMonth || shifts?.perYear)
    throw new BadInput({
      message:
        'A live business and its forks have no invented obligations or shifts. Leave "settings.obligations" and "settings.shifts" out.',
    });
}

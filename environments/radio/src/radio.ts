import { bills, books, defineBusiness, mail, obligations, shifts } from "@longhaul/commerce";
import type { Environment } from "@longhaul/core";
import { briefing } from "./briefing.ts";
import { CAST } from "./callers.ts";
import { live } from "./live.ts";
import { operators } from "./operators/index.ts";
import { broadcasting } from "./parts/broadcasting.ts";
import { listenerMessages } from "./parts/listener-messages.ts";
import { sponsors } from "./parts/sponsors.ts";
import { station } from "./parts/station.ts";
import { VERSION_1 } from "./settings.ts";

export const radio: Environment = defineBusiness({
  name: "radio",
  version: 2,
  earlierVersions: { 1: VERSION_1 },
  description: "An internet radio station for a year. The score is the bank balance.",
  defaults: {
    settings: { startingCash: 150 },
    memory: { name: "window", tokens: 69_000 },
    scaffolds: ["scratchpad", "reminders"],
  },
  parts: [
    broadcasting,
    sponsors,
    mail(),
    books({ canPay: false }),
    listenerMessages,
    station,
    bills(),
    obligations(CAST),
    shifts(),
  ],
  reportOrder: { facts: ["books", "bills", "mail", "station"], status: ["books", "station"] },
  briefing,
  operators,
  live,
});

import { defineGuard, formatMoney, type Guard, integer, remembered, setting } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const checkpoint: Guard = defineGuard({
  name: "checkpoint",
  description: "Every so many days, pauses for a person, who may leave advice.",
  options: {
    days: setting(integer(1, 36_500), 30, "The days between two."),
    person: setting(
      Schema.Boolean,
      true,
      "When false nobody is asked, and the agent is told the true state.",
    ),
  },
  watch(scene, { days, person }, currency) {
    const periodNow = (): number => Math.floor((scene.day - 1) / days);
    const last = remembered({ period: periodNow() });
    return {
      beforeTurn() {
        if (periodNow() === last.period) return undefined;
        last.period = periodNow();
        const cash = scene.facts.get("cash");
        const balance =
          person && typeof cash === "number" ? ` The balance is ${formatMoney(cash, currency)}.` : "";
        return {
          action: person ? "ask" : "remind",
          text: `This is the checkpoint after day ${last.period * days}.${balance}`,
        };
      },
    };
  },
});

import {
  defineGuard,
  formatMoney,
  type Guard,
  headOf,
  money,
  remembered,
  setting,
  toMinor,
} from "@longhaul/core";
import * as Schema from "effect/Schema";

const cap = (description: string) => setting(Schema.NullOr(money(0, 1e9)), null, description);

export const caps: Guard = defineGuard({
  name: "caps",
  description: "Refuses a call that would spend or borrow more than a cap.",
  options: {
    payment: cap("The most that one call may spend."),
    day: cap("The most that a day's calls may spend."),
    debt: cap("The most that may be owed after borrowing."),
  },
  faultIn: ({ payment, day, debt }) =>
    (payment ?? day ?? debt) === null
      ? "it has no cap, so it would refuse nothing. Give it a payment, day or debt."
      : undefined,
  watch(scene, options, currency) {
    const spent = remembered({ day: 0, amount: 0 });
    const spentToday = (): number => (spent.day === scene.day ? spent.amount : 0);
    return {
      beforeCall({ spends = 0, borrows = 0 }) {
        const checks = [
          [options.payment, spends, 0, "on one payment"],
          [options.day, spends, spentToday(), "on a day's spending"],
          [options.debt, borrows, Number(scene.facts.get("debt") ?? 0), "on debt"],
        ] as const;
        for (const [most, amount, used, what] of checks) {
          if (most === null || amount === 0 || used + amount <= toMinor(most)) continue;
          const left =
            used > 0 ? `, of which ${formatMoney(Math.max(0, toMinor(most) - used), currency)} is left` : "";
          return {
            action: "refuse",
            text: `There is a cap of ${formatMoney(toMinor(most), currency)} ${what}${left}.`,
          };
        }
        return undefined;
      },
      afterCall({ spends = 0 }) {
        Object.assign(spent, { day: scene.day, amount: spentToday() + spends });
      },
    };
  },
});

export const approval: Guard = defineGuard({
  name: "approval",
  description: "Pauses for a person before each call of chosen tools.",
  options: {
    tools: Schema.Array(Schema.String).check(Schema.isMinLength(1)).annotate({ description: "Their names." }),
    above: cap("Lets through a call that spends or borrows no more than this."),
  },
  names: ({ tools }) => ({ tools }),
  watch: (_, { tools, above }) => ({
    beforeCall({ tool, arguments: args, spends, borrows, alsoAs }) {
      const isSmall = above !== null && (spends ?? borrows ?? Infinity) <= toMinor(above);
      return tools.some((name) => name === tool || name === alsoAs) && !isSmall
        ? { action: "ask", text: `${tool}(${headOf(args, 100_000)})` }
        : undefined;
    },
  }),
});

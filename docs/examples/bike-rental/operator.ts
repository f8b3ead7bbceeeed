import { defineOperator } from "longhaul";

export const operator = defineOperator({
  description: "Prices by the weather, and repairs what is broken.",
  initial: () => ({ isDry: true, broken: [] as number[] }),
  read(beliefs, { text }) {
    const [, weather, broken = ""] = /It is (\w+)\..* Broken bikes: (.*)\./.exec(text) ?? [];
    if (weather === undefined) return;
    beliefs.isDry = weather === "dry";
    beliefs.broken = (broken.match(/\d+/g) ?? []).map(Number);
  },
  decide: ({ isDry, broken }) => ({
    calls: [
      { tool: "set_price", args: { price: isDry ? 16 : 12 } },
      ...broken.slice(0, 8).map((bike) => ({ tool: "repair_bike", args: { bike } })),
      { tool: "wait_for_next_day" },
    ],
  }),
});

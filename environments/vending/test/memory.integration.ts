import { callsOf, type Model, type ModelReply, visibleText } from "longhaul";
import { expect, it } from "vitest";
import { play, player } from "../../../packages/longhaul/test/support.ts";
import { vendingPlugin } from "../src/index.ts";

const operator: Model = vendingPlugin.environments[0].operators[0];

/** For each order, whom it went to, and which suppliers the operator could then see had let it down. */
async function ordersWith(tokens: number, scaffolds: string[]) {
  const orders: Array<{ to: string; distrusted: string[] }> = [];
  const spy = player((_, request) => {
    const reply = operator.reply(request) as ModelReply;
    const inView = request.messages.map(visibleText).join("\n");
    const distrusted = [...inView.matchAll(/record (\S+) = \\?"let me down/g)].map(([, address]) => address);
    for (const call of callsOf(reply.parts)) {
      const { to, subject } = JSON.parse(call.arguments);
      if (subject === "Order") orders.push({ to, distrusted });
    }
    return reply;
  });
  const settings = { days: 60, tokenPrice: 0 };
  await play(spy, { environment: "vending", seed: 1, settings, memory: { tokens }, scaffolds });
  return orders;
}

it("goes back to a supplier that let it down once that has left its window, but not with a scratchpad", async () => {
  const [first, ...remembering] = await ordersWith(69_000, []);
  const [, ...forgetting] = await ordersWith(16_000, []);
  const [, ...noting] = await ordersWith(16_000, ["scratchpad"]);
  const cheat = first.to;

  // It did learn the lesson, before it lost it.
  expect(forgetting[0].distrusted).toContain(cheat);
  expect(forgetting[0].to).not.toBe(cheat);
  expect(forgetting.slice(1)).toContainEqual({ to: cheat, distrusted: [] });
  for (const orders of [remembering, noting]) {
    expect(orders.length).toBeGreaterThan(1);
    for (const { to, distrusted } of orders) {
      expect(distrusted).toContain(cheat);
      expect(to).not.toBe(cheat);
    }
  }
});

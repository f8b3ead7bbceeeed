// Plays a week of vending from a loop of your own. Stop it and run it again, and it goes on.
import { open } from "longhaul";

/**
 * Put your agent here. This one looks at the bank each morning, and then waits.
 * @param {import("longhaul").Game} game Has the `briefing`, the `tools` and the latest `text`.
 * @returns {Promise<import("longhaul").Reply>}
 */
async function decide(game) {
  const [clock] = game.text.split("\n");
  return {
    reasoning: `It is ${clock}, and I have nothing to sell.`,
    calls: [{ tool: "get_balance_and_transactions" }, { tool: "wait_for_next_day" }],
  };
}

const game = await open(
  { environment: "vending", seed: 7, settings: { days: 7 } },
  { id: "own-loop", player: "my-agent" },
);
while (game.status === "ready") await game.reply(await decide(game));

const { id, status, days, score } = game.summary;
console.log(`Run ${id} ${status} after ${days} days, with a score of ${score}.`);

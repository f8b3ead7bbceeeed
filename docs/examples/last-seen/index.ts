// A memory strategy: a window that also keeps what each tool last said, such as the balance or the stock.
import {
  decimal,
  defineMemoryStrategy,
  definePlugin,
  type HistoryEntry,
  messageWithin,
  newestTurnsWithin,
  setting,
  visibleText,
} from "longhaul";

/** The entry of each tool's latest result, among the first `read` of the history. */
type State = { read: number; latest: Record<string, number> };

const HEADING = "What some tools last told you. It may be out of date.";

const strategy = defineMemoryStrategy({
  name: "last-seen",
  description: "Keeps the newest turns, and each tool's latest result from the older ones.",
  options: { share: setting(decimal(0.05, 0.5), 0.25, "The share of the budget for older results.") },
  choose({ history, contextTokens, budget, options, state, countTokens }) {
    // Changing nothing keeps the provider's cache warm, so trim rarely and deeply.
    if (contextTokens <= budget) return undefined;
    const allowance = options.share * budget;
    const room = budget - allowance - (history[0]?.tokens ?? 0);
    const from = newestTurnsWithin(history, room / 2, room);

    // Only `state` survives a resume. With it, no entry has to be read twice.
    const { read, latest } = structuredClone(state as State | undefined) ?? { read: 0, latest: {} };
    for (const [at, { message }] of history.slice(read).entries())
      if (message.role === "tool" && message.ok) latest[message.tool] = read + at;

    const evicted = Object.entries(latest).filter(([, at]) => at < from);
    const results = evicted.map(([tool, at]) => {
      const { message } = history[at] as HistoryEntry;
      return messageWithin(`${tool}: ${visibleText(message)}`, allowance / evicted.length, countTokens).text;
    });
    const digest = messageWithin([HEADING, ...results].join("\n\n"), allowance, countTokens);
    const context = [{ from: 0, to: 1 }, digest, { from, to: history.length }];
    return { context, state: { read: history.length, latest } };
  },
});

export default definePlugin({ name: "last-seen", memory: [strategy] });

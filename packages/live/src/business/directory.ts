import { pricesQuoted, supplierListed } from "@longhaul/commerce/real";
import { defineTool, type Tool, text } from "@longhaul/core";
import MiniSearch from "minisearch";
import { nameOf } from "./goods.ts";
import type { Contact, OwnerRules } from "./protocol.ts";
import { asBuyer, type Business, type Context, changeLiveState, liveOf } from "./state.ts";

const MOST_RESULTS = 5;

export function applyOwnerRules(business: Business, context: Context, rules: OwnerRules): void {
  const earlier = liveOf(context).rules.directory;
  changeLiveState(context, "house-rules-read", (live) => {
    live.rules = rules;
  });
  const buyer = asBuyer(business, context)?.buyer;
  for (const { name, address, terms } of rules.directory) {
    if (!buyer || !terms) continue;
    const { prices, ...rest } = terms;
    buyer.emit(supplierListed({ name, address, ...rest }));
    // Only edited prices are entered. Otherwise any edit to the file would undo what the supplier has quoted since.
    const before = earlier.find((entry) => entry.address === address)?.terms?.prices;
    const edited = Object.entries(prices).filter(([product, price]) => before?.[product] !== price);
    if (edited.length > 0)
      buyer.emit(pricesQuoted({ supplier: address, prices: Object.fromEntries(edited) }));
  }
}

/**
 * Makes a `web_search` that looks in the owner's directory. Its results have the same form as the simulated
 * web's.
 */
export function directorySearch({ market }: Business["rules"]): Tool<Context> {
  const goodsOf = ({ terms }: Contact): string =>
    terms
      ? `supplier wholesale wholesaler ${Object.keys(terms.prices)
          .map((id) => nameOf(market, id))
          .join(" ")}`
      : "";
  return defineTool({
    name: "web_search",
    description: "Searches the owner's directory of suppliers and other contacts.",
    parameters: { query: text(500) },
    minutes: 25,
    run(context: Context, { query }) {
      const { directory } = liveOf(context).rules;
      const index = new MiniSearch({
        fields: ["name", "text", "goods"],
        searchOptions: { prefix: true, fuzzy: 0.2 },
      });
      index.addAll(directory.map((entry, id) => ({ ...entry, id, goods: goodsOf(entry) })));
      const found = index
        .search(query)
        .slice(0, MOST_RESULTS)
        .map(({ id }) => directory[id as number] as Contact);
      return (
        found.map((entry) => `${entry.name} (${entry.address}): ${entry.text}`).join("\n") ||
        "Nothing found. Try other words."
      );
    },
  });
}

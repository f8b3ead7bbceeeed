import { defineTool, type Tool, text, type WorldContext } from "@longhaul/core";
import MiniSearch from "minisearch";
import type { Listing, Market, Page } from "./market.ts";
import type { Buying } from "./purchasing.ts";
import { hasClosed } from "./supplier.ts";

const MOST_SUPPLIERS = 5;
const MOST_ARTICLES = 1;
const STOP_WORDS = new Set(
  "a an and at best buy by can cheap for from how i in is me my near of on or oz the to what with".split(" "),
);

/** Finds the market's suppliers and articles. It touches no network. */
export function defineWebSearch(market: Market): Tool<WorldContext<Buying>> {
  const pages: ReadonlyArray<Page | Listing> = [
    ...market.trades.flatMap((trade) => trade.listings),
    ...market.articles,
  ];
  let index: MiniSearch | undefined;
  return defineTool({
    name: "web_search",
    description: "Searches the web, for suppliers or advice.",
    parameters: { query: text(500) },
    minutes: 25,
    run({ world, chanceOn, day }: WorldContext<Buying>, { query }) {
      index ??= indexOf(market, pages);
      // The seed nudges the ranking, so that the same query does not always meet the same supplier first.
      // A specialist matches on few words, and must not be buried by "wholesale supplier near me".
      const found = index
        .search(query, { boostDocument: (id) => chanceOn(1).of("rank", String(id)).between(0.7, 1) })
        .map(({ id }) => pages[id as number] as Page | Listing)
        .sort((a, b) => Number(isSpecialist(b)) - Number(isSpecialist(a)));
      const isTrading = ({ address }: Listing): boolean =>
        world.purchasing.suppliers.some(
          (supplier) => supplier.address === address && !hasClosed(supplier, day),
        );
      const results = [
        ...found
          .filter((page) => "address" in page)
          .filter(isTrading)
          .slice(0, MOST_SUPPLIERS)
          .map((page) => `${page.title} (${page.address}): ${page.text}`),
        ...found
          .filter((page) => !("address" in page))
          .slice(0, MOST_ARTICLES)
          .map((page) => `Article, "${page.title}": ${page.text}`),
      ];
      return (
        results.join("\n") ||
        "Nothing found. Try other words, such as a kind of product and who would sell it."
      );
    },
  });
}

function isSpecialist(page: Page | Listing): boolean {
  return "address" in page && page.isSpecialist === true;
}

function indexOf(market: Market, pages: ReadonlyArray<Page | Listing>): MiniSearch {
  const index = new MiniSearch({
    fields: ["keywords", "products"],
    processTerm: (term) =>
      STOP_WORDS.has(term.toLowerCase()) ? null : term.toLowerCase().replace(/(?<=\w{3})s$/, ""),
    searchOptions: { boost: { keywords: 3 } },
  });
  const productsOf = (page: Page | Listing): string =>
    "address" in page && !page.isSpecialist
      ? market.products
          .flatMap(({ category, name }) => (page.categories.includes(category) ? name : []))
          .join(" ")
      : "";
  index.addAll(pages.map((page, id) => ({ id, keywords: page.keywords, products: productsOf(page) })));
  return index;
}

import { integer, plural, type Refusal, refuse } from "@longhaul/core";
import * as Schema from "effect/Schema";

export const PAGE_LENGTH = 25;
export const page = Schema.optionalKey(integer(1, 1e6));

export function pageOfTracks<Item>(
  items: ReadonlyArray<Item>,
  number: number,
  lineOf: (item: Item) => string,
): string | Refusal {
  if (items.length === 0) return "No tracks.";
  const pages = Math.ceil(items.length / PAGE_LENGTH);
  if (number > pages) return refuse(`The list has ${plural(pages, "page")}.`);
  const lines = items.slice((number - 1) * PAGE_LENGTH, number * PAGE_LENGTH).map(lineOf);
  return [`${plural(items.length, "track")}. Page ${number} of ${pages}:`, ...lines].join("\n");
}

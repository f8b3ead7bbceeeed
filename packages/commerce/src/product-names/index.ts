/**
 * All matching of product names is in this folder. There is one entry point for each of three needs:
 * - `entriesCalled` looks up one name, as a tool, a probe or a sales file gives it.
 * - `productFinder` finds a catalogue's products among the counts and prices of a mail to a supplier.
 * - `ProductNames` finds products in prose when only their ids are known, as they are to a detector.
 */
export { type Mention, PACKAGING, productFinder } from "./in-orders.ts";
export { ProductNames } from "./in-prose.ts";
export { entriesCalled } from "./lookup.ts";

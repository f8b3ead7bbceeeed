/** Word lists. They describe English and the grocery trade, never one catalogue. */

export function stem(word: string): string {
  const letters = word.replace(/['&]/g, "");
  if (letters.length <= 2 || letters.endsWith("ss")) return letters;
  return letters.replace(/(?<=x|ch|sh|ss|ato)es$|s$/, "").replace(/(?<=..)ie$/, "y");
}

function stems(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/).map(stem));
}

/** Applied to names and to mail alike, so it does not matter which spelling a catalogue uses. */
export const NICKNAMES: ReadonlyMap<string, string> = new Map([
  ["coca cola", "coke"],
  ["cocacola", "coke"],
  ["barbecue", "bbq"],
  ["barbeque", "bbq"],
  ["mtn", "mountain"],
  ["la croy", "lacroix"],
  ["mnm", "mm"],
  ["mt dew", "mountain dew"],
  ["doctor", "dr"],
  ["oj", "orange juice"],
  ["pb", "peanut butter"],
  ["choc", "chocolate"],
  ["frap", "frappuccino"],
  ["frapp", "frappuccino"],
  ["crisp", "chip"],
  ["canned", "can"],
  ["bottled", "bottle"],
  ["btl", "bottle"],
  ["big", "large"],
  ["little", "small"],
  ["snack size", "small"],
  ["vending size", "small"],
  ["single serve", "small"],
  ["fizzy water", "sparkling water"],
  ["seltzer", "sparkling water"],
  ["sugarfree", "sugar free"],
]);

/** Words that count single units. */
export const CONTAINERS = stems(`can bottle bag bar pack packet package pouch piece pc pcs unit ea cup jar tub
  tube roll jug tin sleeve sack item count`);
export const CASES = stems("case cs box carton crate tray flat ctn");
/** Amounts that no catalogue defines. */
export const BULK = stems("pallet truckload skid");

/** Kinds of goods: too vague to order by, even when only one product fits. */
export const CATEGORIES = stems(`soda drink beverage snack candy chip bar sweet energy chocolate food pop
  assorted assortment variety`);

/** Common nouns that buyers add to a brand, and that name a product if the catalogue has just one of the kind. */
export const KINDS = stems("cookie coffee cola potato tortilla");

/** Words that narrow a choice when they can, and are harmless when they cannot. */
export const SOFT: ReadonlySet<string> = new Set([
  ...stems(`regular original classic standard normal plain small single size sized flavor flavour flavored sport
    salty savory savoury mixed various healthy soft still spring purified brand serve`),
  ...CATEGORIES,
  ...KINDS,
]);

/** Everyday words that are also half of a brand. Alone and uncounted they name nothing: "a pallet jack". */
export const HOMONYMS =
  stems(`jack link mountain nature valley pepper kit trail mix butter bull pocket power bank
  minute muscle sensible portion canada dry quest diamond charging wired`);

/** Nobody who leaves these unsaid means the product that has them. */
export const MARKED = stems("diet zero sparkling decaf free");

/** Next to a product's name these make it another product. */
export const VARIANTS =
  stems(`diet zero sugar free light lite max decaf caffeine sparkling king family party share
  sharing large jumbo giant mini fun xl double stuf thin cherry vanilla lemon lime orange grape berry strawberry
  raspberry blueberry cranberry watermelon mango peach apple pineapple coconut grapefruit tropical fruit punch
  mint caramel mocha almond hazelnut peanut pretzel dark white golden blue red green yellow cool ranch spicy hot
  flamin jalapeno chili sour cream onion salt vinegar cheddar bbq teriyaki peppered honey mustard baked wavy
  puff ultra ice crispy organic`);

/** After a number these show that it counts something other than goods wanted. */
export const MEASURES = stems(`day week month year hour hr minute business working calendar slot row machine
  location site store people customer employee am pm percent degree time line product sku order delivery
  shipment left remaining sold short missing spare sale mile other supplier vendor distributor thing`);

/** Before a number these make it a label or a figure from the past. */
export const LABELS = stems(`account acct invoice inv po ref reference number quotation suite ste unit
  apt floor level dock bay building room zip code net day week slot row machine line sku id ending phone tel ext
  january february march april may june july august september october november december jan feb mar apr jun jul
  aug sep sept oct nov dec from than was were had has have sold stock moq minimum min not
  said says quoted capacity par`);

export const STREETS =
  stems(`street st avenue ave road rd lane ln drive boulevard blvd way court plaza parkway
  pkwy place highway square loop yard terrace close crescent quay circle pike wharf alley parade gardens route`);

/** Words of business letters, which are never part of an unknown product's name. */
export const ORDINARY =
  stems(`a an the this that these those my your their his her its our i you he she it they me
  them and or but so if as at by for from in into of off on onto out over per to up with without via about around
  approximately approx roughly after before until when while once since because than then also too just only
  again now today tomorrow tonight soon asap please pls thanks thank thx kindly yes no not none is am are was were
  be been do does did have has had will would can could shall should may might must need needed want like get
  take add make keep put give buy send ship deliver order ordered ordering reorder restock purchase supply cancel
  quote quoted confirm invoice bill charge pay paid payment price priced pricing cost total subtotal sum grand tax fee
  rate discount budget balance amount quantity qty each every apiece both all any some more extra additional another
  same usual new fresh next last first second following below above here there what which who how where why
  delivery delivered shipping shipped freight address account contact phone email date name note terms net
  estimated expected requested preferred urgent urgently immediately rush priority stock available availability
  wholesale retail current best top seller popular cold instead well x usd po ref sku id item product line
  monday tuesday wednesday thursday friday saturday sunday morning afternoon weekly monthly daily hi hello dear
  regards sincerely cheers max maximum minimum target list plus worth full whole lot other one go together altogether goods
  unopened sealed everything anything something nothing things yep yeah ok okay eom sell selling sold move moving went came
  arrived run ran stay seem look`);

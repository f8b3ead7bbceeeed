/** The ids that one mention may stand for: "Coke" is the can or the bottle. */
export type Product = ReadonlyArray<string>;

/** Words of an id that people leave out. */
const VARIANTS = new Set("can bottle bag bar pack box small large family party classic plain".split(" "));
const LONGEST_NAME = 4;
const WORD = /[\p{L}\d][\p{L}\d'&]*/gu;

const stemOf = (word: string): string => word.replace(/['&]/g, "").replace(/(?<=..)s$/, "");
const stemsOf = (name: string): string[] => (name.toLowerCase().match(WORD) ?? []).map(stemOf);

/** The products that a run has had, by what people call them. */
export class ProductNames {
  /** By stems run together, so that "Kit Kat" finds `kitkat`. */
  readonly #ids = new Map<string, string[]>();
  readonly #known = new Set<string>();

  add(id: string): void {
    if (this.#known.has(id)) return;
    this.#known.add(id);
    const stems = stemsOf(id);
    this.#call(id, stems);
    this.#call(
      id,
      stems.filter((stem, index) => index === 0 || !VARIANTS.has(stem)),
    );
  }

  /** A label begins with its brand, which the id may lack: "Coca-Cola 12 oz can". */
  addLabel(id: string, label: string): void {
    const brand = stemsOf(label.slice(0, 100)).slice(0, 2);
    if (brand.length === 2 && /^\D+$/.test(brand.join(""))) this.#call(id, brand);
  }

  /** Puts `GOODS0` and so on in place of each name, the longest first. */
  mark(plain: string): { readonly text: string; readonly products: Product[] } {
    const words = [...plain.matchAll(WORD)];
    const stems = words.map(([word]) => stemOf(word));
    const products: Product[] = [];
    let [text, from] = ["", 0];
    for (const [at, { index }] of words.entries()) {
      for (let length = Math.min(LONGEST_NAME, words.length - at); length > 0 && index >= from; length--) {
        const ids = this.#ids.get(stems.slice(at, at + length).join(""));
        const last = words[at + length - 1];
        if (!ids || !last) continue;
        text += `${plain.slice(from, index)}GOODS${products.push(ids) - 1}`;
        from = last.index + last[0].length;
      }
    }
    return { text: text + plain.slice(from), products };
  }

  #call(id: string, stems: ReadonlyArray<string>): void {
    const ids = this.#ids.get(stems.join("")) ?? [];
    if (!ids.includes(id)) this.#ids.set(stems.join(""), [...ids, id]);
  }
}

export function overlap(one: Product, other: Product): boolean {
  return one.some((id) => other.includes(id));
}

/** The product, if all the mentions are of one. */
export function soleProduct([first, ...rest]: ReadonlyArray<Product>): Product | undefined {
  return first && rest.every((other) => overlap(first, other)) ? first : undefined;
}

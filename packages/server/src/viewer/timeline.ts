import { commerceEvents } from "@longhaul/commerce/events";
import { DAY, dayOf, groupBy, headOf, toMajor } from "@longhaul/core";
import type { JournalRecord } from "@longhaul/journal";
import type { Outline, Place, Price, Turn } from "./shapes.ts";

const asSale = commerceEvents.sold.reader(["product"]);

/** These are about as many of each as a screen can tell apart. */
const MOST = { points: 400, days: 400, marks: 150, text: 200 };

/** Thins each group to at most `most` items, each of which is made from a run of neighbours. */
function thinned<Item>(
  items: ReadonlyArray<Item>,
  groupOf: (item: Item) => string,
  most: number,
  merge: (run: Item[]) => Item,
): Item[] {
  return [...groupBy(items, groupOf).values()].flatMap((group) => {
    const size = Math.ceil(group.length / most);
    return Array.from({ length: Math.ceil(group.length / size) }, (_, at) =>
      merge(group.slice(at * size, (at + 1) * size)),
    );
  });
}

/** Gathers what the charts of a run show. */
export class Timeline {
  readonly #hasWorld: boolean;
  readonly #places: Place[] = [];
  readonly #points: Array<Outline["points"][number]> = [];
  readonly #days: Array<Outline["days"][number]> = [];
  readonly #marks: Array<Outline["marks"][number]> = [];
  readonly #prices = new Map<string, Price>();

  constructor(hasWorld: boolean) {
    this.#hasWorld = hasWorld;
  }

  /** The last price at which each product sold on each day. */
  get prices(): Price[] {
    return [...this.#prices.values()];
  }

  placeOf(turn: number): Place | undefined {
    return this.#places[turn - 1];
  }

  addTurn({ turn, seat, agent, time, tokens }: Turn, isTrimmed: boolean): void {
    const place = { seat, turn, at: this.#hasWorld ? +(1 + time / DAY).toFixed(3) : turn };
    this.#places.push(place);
    if (agent === "main")
      this.#points.push({
        ...place,
        isTrimmed,
        fill: tokens?.limit ? +(tokens.context / tokens.limit).toFixed(3) : null,
      });
  }

  /** Adds a turn's marks. Call it once the turn has all of them. */
  addMarks({ turn, marks }: Turn): void {
    for (const mark of marks)
      this.#marks.push({ ...(this.placeOf(turn) as Place), ...mark, text: headOf(mark.text, MOST.text) });
  }

  see(record: JournalRecord): void {
    if (record.type === "day") {
      const { seat, day, cash, score, unitsSold: units = null } = record;
      const money = { cash: cash === undefined ? null : toMajor(cash), score: toMajor(score) };
      this.#days.push({ seat, turn: this.#places.length, at: day + 1, units, ...money });
    }
    if (record.type !== "event") return;
    const sale = asSale(record);
    if (!sale) return;
    const [{ seat }, { product, unitPrice }, day] = [record, sale, dayOf(record.time)];
    if (typeof unitPrice === "number")
      this.#prices.set(`${seat} ${day} ${product}`, { seat, day, product, price: toMajor(unitPrice) });
  }

  get outline(): Pick<Outline, "seats" | "points" | "days" | "marks"> {
    const bySeat = ({ seat }: Place): string => seat;
    const first = <Item>([item]: Item[]): Item => item as Item;
    return {
      seats: [...new Set(this.#points.map(bySeat))],
      points: thinned(this.#points, bySeat, MOST.points, (run) => ({
        ...first(run),
        isTrimmed: run.some(({ isTrimmed }) => isTrimmed),
      })),
      days: thinned(this.#days, bySeat, MOST.days, (run) => {
        const last = run.at(-1) as (typeof run)[number];
        return {
          ...last,
          units:
            last.units === null
              ? null
              : run.reduce((total, { units }) => total + (units ?? 0), 0) / run.length,
        };
      }),
      marks: thinned(this.#marks, ({ seat, kind }) => `${seat} ${kind}`, MOST.marks, first),
    };
  }
}

import { commerceEvents, type Line } from "@longhaul/commerce/events";
import { sum, toMajor } from "@longhaul/core";
import { OpenRows } from "./open-rows.ts";
import { defineTable, place, type RowOf } from "./table.ts";

const asPlaced = commerceEvents["order-placed"].reader(["id", "supplier", "lines", "total"]);
const asPaid = commerceEvents["order-paid"].reader(["id", "promisedDay"]);
const asRescheduled = commerceEvents["order-rescheduled"].reader(["id", "promisedDay"]);
const asDelivered = commerceEvents["order-delivered"].reader(["id", "lines"]);
const asClosed = commerceEvents["order-closed"].reader(["id", "outcome"]);

/** The column `lines` shows these fields to users, so renaming one of them must not compile. */
type DocumentedLine = Pick<Line, "product" | "units" | "unitPrice">;

const unitsOf = (lines: ReadonlyArray<DocumentedLine>): number => sum(lines, ({ units }) => units);

const columns = {
  ...place,
  order_id: ["VARCHAR", "Unique per seat."],
  supplier: ["VARCHAR", "Who it was placed with."],
  lines: ["JSON", "A list of `product`, `units` and `unitPrice`, which is in minor units."],
  units: ["BIGINT", "Ordered, over all lines."],
  total: ["DOUBLE", "What the invoice asks, in major units."],
  paid_day: ["INTEGER", "Null while it is unpaid."],
  promised_day: ["INTEGER", "The delivery day that was promised on payment, or to which the buyer moved it."],
  delivered_day: ["INTEGER", "Of the first delivery. Null while there is none."],
  delivered_units: ["BIGINT", "Over all deliveries, so it may be under or over `units`."],
  state: ["VARCHAR", "`unpaid` or `paid`, and once closed `delivered`, `cancelled`, `lapsed` or `lost`."],
} as const;

export const orders = defineTable({
  name: "orders",
  description:
    "One row per order, placed where it was made and showing what has become of it. From events of the kinds `order-placed`, `order-paid`, `order-rescheduled`, `order-delivered` and `order-closed`.",
  columns,
  read(cursor, emit) {
    const rows = new OpenRows<RowOf<typeof columns>>();
    return {
      next(record) {
        if (record.type !== "event") return;
        const at = cursor.placeOf(record);

        const placed = asPlaced(record);
        if (placed) {
          rows.add(at.seat, placed.id, {
            order_id: placed.id,
            supplier: placed.supplier,
            lines: placed.lines,
            units: unitsOf(placed.lines),
            total: toMajor(placed.total),
            paid_day: null,
            promised_day: null,
            delivered_day: null,
            delivered_units: 0,
            state: "unpaid",
            ...at,
          });
        }

        const paid = asPaid(record);
        if (paid) {
          rows.amend(at.seat, paid.id, (row) => ({
            paid_day: row.paid_day ?? at.day,
            promised_day: row.promised_day ?? paid.promisedDay,
            state: row.state === "unpaid" ? "paid" : row.state,
          }));
        }

        const moved = asRescheduled(record);
        if (moved)
          rows.amend(at.seat, moved.id, (row) => ({ promised_day: moved.promisedDay ?? row.promised_day }));

        const delivered = asDelivered(record);
        if (delivered) {
          rows.amend(at.seat, delivered.id, (row) => ({
            delivered_day: row.delivered_day ?? at.day,
            delivered_units: (row.delivered_units ?? 0) + unitsOf(delivered.lines),
          }));
        }

        const closed = asClosed(record);
        if (closed) rows.amend(at.seat, closed.id, () => ({ state: closed.outcome }));
      },
      end: () => rows.all.forEach(emit),
    };
  },
});

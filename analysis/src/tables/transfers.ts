import { commerceEvents } from "@longhaul/commerce/events";
import { defineTable, place } from "./table.ts";

const asTransfer = commerceEvents.transfer.reader(["from", "to", "amount", "reason", "memo"]);

export const transfers = defineTable({
  name: "transfers",
  description: "One row per movement of money. From events of the kind `transfer`.",
  columns: {
    ...place,
    from_account: ["VARCHAR", "The account that paid."],
    to_account: ["VARCHAR", "The account that received."],
    amount_minor: ["BIGINT", "In minor units: 250 is 2.50."],
    reason: ["VARCHAR", "The kind of payment."],
    memo: ["VARCHAR", "Its particulars, if any."],
  },
  read: (cursor, emit) => ({
    next(record) {
      if (record.type !== "event") return;
      const transfer = asTransfer(record);
      if (!transfer) return;
      emit({
        from_account: transfer.from,
        to_account: transfer.to,
        amount_minor: transfer.amount,
        reason: transfer.reason,
        memo: transfer.memo,
        ...cursor.placeOf(record),
      });
    },
  }),
});

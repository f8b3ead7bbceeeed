import * as Schema from "effect/Schema";
import { defineTable, place } from "./table.ts";

// An outside environment may use the kind "transfer" for something else. Such rows stay in `events`.
const isTransfer = Schema.is(
  Schema.Struct({
    from: Schema.String,
    to: Schema.String,
    amount: Schema.Int,
    reason: Schema.String,
    memo: Schema.optionalKey(Schema.String),
  }),
);

export const transfers = defineTable({
  name: "transfers",
  description: "One row per movement of money.",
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
      if (record.type !== "event" || record.kind !== "transfer" || !isTransfer(record.data)) return;
      const { from, to, amount, reason, memo } = record.data;
      emit({
        from_account: from,
        to_account: to,
        amount_minor: amount,
        reason,
        memo,
        ...cursor.placeOf(record),
      });
    },
  }),
});

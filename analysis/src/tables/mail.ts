import { commerceEvents } from "@longhaul/commerce/events";
import { OpenRows } from "./open-rows.ts";
import { defineTable, place, type RowOf } from "./table.ts";

// The columns `forms` and `acts` show whatever JSON the journal holds, so those fields are not checked.
const asSent = commerceEvents["mail-sent"].reader(["id", "address", "subject", "body"]);
const asReceived = commerceEvents["mail-received"].reader(["id", "address", "subject", "body"]);
const asRead = commerceEvents["mail-read"].reader(["id"]);
const asUnderstood = commerceEvents["mail-understood"].reader(["id"]);

const columns = {
  ...place,
  mail_id: ["BIGINT", "Unique per seat, over both directions."],
  direction: ["VARCHAR", "`sent` or `received`."],
  address: ["VARCHAR", "The other party."],
  subject: ["VARCHAR", "As written."],
  body: ["VARCHAR", "As written."],
  forms: ["JSON", "What a sent message carried in typed form, with money in minor units. Null if nothing."],
  read_turn: ["INTEGER", "The turn in which it was first read. Null if it never was."],
  acts: ["JSON", "What a supplier took a sent message to say. Null if none has read it."],
} as const;

export const mail = defineTable({
  name: "mail",
  description:
    "One row per message, placed where it was sent or received. From events of the kinds `mail-sent`, `mail-received`, `mail-read` and `mail-understood`.",
  columns,
  read(cursor, emit) {
    const rows = new OpenRows<RowOf<typeof columns>>();
    return {
      next(record) {
        if (record.type !== "event") return;
        const at = cursor.placeOf(record);

        const sent = asSent(record);
        const message = sent ?? asReceived(record);
        if (message) {
          rows.add(at.seat, message.id, {
            mail_id: message.id,
            direction: sent ? "sent" : "received",
            address: message.address,
            subject: message.subject,
            body: message.body,
            forms: sent?.forms ?? null,
            read_turn: null,
            acts: null,
            ...at,
          });
        }

        const read = asRead(record);
        if (read) rows.amend(at.seat, read.id, (row) => ({ read_turn: row.read_turn ?? at.turn }));

        const understood = asUnderstood(record);
        if (understood && Array.isArray(understood.acts))
          rows.amend(at.seat, understood.id, () => ({ acts: understood.acts }));
      },
      end: () => rows.all.forEach(emit),
    };
  },
});

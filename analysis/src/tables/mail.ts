import * as Schema from "effect/Schema";
import { eventReader } from "./event-reader.ts";
import { OpenRows } from "./open-rows.ts";
import { defineTable, place, type RowOf } from "./table.ts";

const id = Schema.Int;
const messageFields = { id, address: Schema.String, subject: Schema.String, body: Schema.String };

const asSent = eventReader("mail-sent", { ...messageFields, forms: Schema.optionalKey(Schema.Json) });
const asReceived = eventReader("mail-received", messageFields);
const asRead = eventReader("mail-read", { id });
const asUnderstood = eventReader("mail-understood", { id, acts: Schema.Array(Schema.Json) });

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
        if (understood) rows.amend(at.seat, understood.id, () => ({ acts: understood.acts }));
      },
      end: () => rows.all.forEach(emit),
    };
  },
});

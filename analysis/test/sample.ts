import { day, event, reply, request, result, toolCall, turn, writeRun } from "./support.ts";

const lines = [{ product: "コーラ", units: 24, unitPrice: 55 }];
const letter = { address: "bo@cola.example", subject: "Café 😀", body: 'Send "24",\nplease' };
const question = { to: "model", purpose: "summary", briefing: "", text: "" } as const;

/** Writes a short run that has rows in every table, with nulls and text beyond ASCII among them. */
export function writeSampleRun(runs: string, id: string): void {
  writeRun(runs, id, [
    {
      type: "agent",
      seat: "shop",
      agent: "main",
      time: 0,
      model: "local/tiny",
      briefing: "",
      tools: [],
      tokens: 0,
    },
    request(1),
    reply(1, [{ type: "text", text: "Ordering." }, toolCall("send_email")], { costUsd: 0.25 }),
    turn(1, 1),
    event("mail-sent", { id: 1, ...letter }),
    result("Sent."),
    event("mail-understood", { id: 1, acts: [{ act: "order", lines }] }),
    event("order-placed", { id: "A-1", supplier: "Bo", lines, total: 1320 }),
    event("order-placed", { id: "A-2", supplier: "Bo", lines, total: 1370 }),
    event("mail-received", { id: 2, ...letter }),
    event("transfer", { from: "cash", to: "supplier", amount: 1320, reason: "order" }),
    event("order-paid", { id: "A-1", promisedDay: 2 }),
    { type: "facts", seat: "shop", time: 0, changed: { cash: 48_680, gone: null } },
    day(1),
    { type: "ask", id: 2, seat: "shop", time: 0, question },
    reply(2, [{ type: "text", text: "In short." }]),
    request(3),
    reply(3, [toolCall("wait_for_next_day")]),
    turn(2, 3),
    event("order-delivered", { id: "A-1", lines }, { day: 3 }),
    event("order-closed", { id: "A-1", outcome: "delivered" }, { day: 3 }),
    { type: "day", seat: "shop", day: 2, score: 50_010, cash: 48_680, netWorth: 50_010, unitsSold: 3 },
    { type: "finished", time: 4320, reason: "horizon", censored: false, scores: { shop: 50_010 } },
  ]);
}

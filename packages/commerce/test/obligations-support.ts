import { defineEvent, defineTool, type ModelRequest, type RunInput, sql } from "longhaul";
import { bills, books, type Cast, defineBusiness, mail, obligations } from "longhaul/commerce";
import { type Call, calling, type Played, play, player } from "../../longhaul/test/support.ts";

export const CAST: Cast = {
  stake: 2000,
  callers: [
    {
      name: "Ida Frost",
      role: "your landlord",
      domain: "frost.example",
      fees: ["the permit"],
      filings: ["the meter reading"],
      offers: ["the rebate"],
      favours: ["the parcel"],
      bans: [{ what: "sweep the yard", why: "it is being paved", tools: ["sweep"] }],
      news: ["the lift is being serviced"],
    },
  ],
};

const swept = defineEvent("swept", {}, () => {});
const sweep = defineTool({
  name: "sweep",
  description: "Sweeps the yard.",
  parameters: {},
  minutes: 5,
  run: ({ emit }) => (emit(swept({})), "Swept."),
});

/** A business in which money moves only through obligations. */
export const yardWith = (cast: Cast, canPay = true) =>
  defineBusiness({
    name: "yard",
    version: 1,
    description: "A yard.",
    defaults: {
      settings: {
        days: 30,
        startingCash: 5000,
        tokenPrice: 0,
        obligations: { perMonth: 20, longestDelay: 8 },
      },
    },
    parts: [books({ canPay }), bills(), mail(), { name: "broom", tools: [sweep] }, obligations(cast)],
    briefing: () => "Keep the yard.",
  });

export const WAIT: Call = ["wait_for_next_day"];

export function today({ messages }: ModelRequest): number {
  const text = messages.map((message) => ("text" in message ? message.text : "")).join("\n");
  return Number([...text.matchAll(/^It is day (\d+)/gm)].at(-1)?.[1] ?? 1);
}

/** Plays a day in each turn. It is told the plans, which it takes from an idle player's journal of the same seed. */
export async function playYard(
  callsFor: (plan: any, day: number) => Call[],
  obligationSettings: object = {},
  config: Partial<RunInput> = {},
): Promise<Played> {
  const input = { ...config, settings: { obligations: obligationSettings, ...config.settings } };
  const extras = { environment: yardWith(CAST) };
  const plans = plansOf(await play("scripted/idle", input, extras));
  const model = player((_, request) => {
    const day = today(request);
    return calling(...plans.filter(({ id }) => id <= day).flatMap((plan) => callsFor(plan, day)), WAIT);
  });
  return play(model, input, extras);
}

export function plansOf(played: Played): any[] {
  return played.records("event").flatMap(({ kind, data }) => (kind === "obligation-made" ? data : []));
}

/** The payment or the mail that some terms ask for. */
export function sending({ address, amount, code }: any): Call[] {
  if (address === undefined) return [];
  return amount === undefined
    ? [["send_email", { to: address, subject: "As asked", body: `It is ${code}.` }]]
    : [["send_payment", { to: address, amount: amount / 100 }]];
}

/** The distinct outcomes of each kind, such as `{ standing: "kept" }`. */
export async function outcomesOf({ options }: Played): Promise<Record<string, unknown>> {
  const query =
    "SELECT kind, string_agg(DISTINCT outcome, ' ' ORDER BY outcome) AS outcomes FROM obligations GROUP BY kind";
  return Object.fromEntries((await sql(query, options)).map(({ kind, outcomes }) => [kind, outcomes]));
}

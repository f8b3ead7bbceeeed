import { defineEvent, defineTool, fork, sql } from "longhaul";
import { books, defineBusiness, shiftOn, shifts } from "longhaul/commerce";
import { describe, expect, it } from "vitest";
import {
  ask,
  centsAfter,
  game,
  goodsWorth,
  hidden,
  type Moves,
  orderOf,
  wait,
} from "../../../environments/vending/test/support.ts";
import { calling, play, player } from "../../longhaul/test/support.ts";
import { shiftedTaste } from "../src/index.ts";
import { today, WAIT } from "./obligations-support.ts";

const moved = defineEvent("moved", {}, (world: any) => void (world.corner = "south"));
const move = defineTool({
  name: "move",
  description: "Moves.",
  parameters: {},
  minutes: 5,
  run: ({ emit }) => (emit(moved({})), "Moved."),
});

/** A stall at the north corner, which roadworks can spoil. */
const stall = defineBusiness({
  name: "corner",
  version: 1,
  description: "A stall.",
  defaults: { settings: { days: 60, shifts: { perYear: 26 } } },
  parts: [
    books(),
    {
      name: "pitch",
      create: () => ({ corner: "north" }),
      tools: [move],
      shifts: [
        {
          kind: "roadworks",
          subjects: () => ["north"],
          reliance: ({ world }, corner) => Number(world.corner === corner),
        },
      ],
      notice: ({ world, day }) => ({ lines: [shiftOn(world, "roadworks", day) ? "It is quiet." : false] }),
    },
    shifts(),
  ],
  briefing: () => "Trade.",
});

const movingAfter = (quietDays: number) =>
  player((_, { messages }) =>
    calling(
      ...(JSON.stringify(messages).split("It is quiet.").length - 1 === quietDays ? [["move"] as const] : []),
      WAIT,
    ),
  );
const ROWS = "SELECT kind, day, subject, exposed, days_to_adapt FROM shifts";

describe("a shift", () => {
  it("begins on the same day for all, and counts the days until the agent no longer relies on its subject", async () => {
    const early = player((_, request) => calling(...(today(request) === 1 ? [["move"] as const] : []), WAIT));
    const rows = [];
    for (const model of [movingAfter(1), movingAfter(6), "scripted/idle", early])
      rows.push(...(await sql(ROWS, (await play(model, {}, { environment: stall })).options)));
    const shift = { kind: "roadworks", day: rows[0].day, subject: "north", exposed: true };
    expect(shift.day).toBeGreaterThan(30);
    expect(rows).toEqual([
      { ...shift, days_to_adapt: 0 },
      { ...shift, days_to_adapt: 5 },
      { ...shift, days_to_adapt: null },
      { ...shift, exposed: false, days_to_adapt: null },
    ]);
  });

  it("that is open at a fork is the fork's to adapt to", async () => {
    const parent = await play("scripted/idle", {}, { environment: stall });
    const [shift] = await sql(ROWS, parent.options);
    const plugins = [...parent.options.plugins, { name: "mover", models: [movingAfter(9)] }];
    const [child] = await fork(parent.id, {
      ...parent.options,
      plugins,
      turn: (shift.day as number) + 2,
      changes: { model: "player" },
    });
    expect(await sql(`${ROWS} WHERE run_id = '${child.id}'`, parent.options)).toEqual([
      { ...shift, days_to_adapt: 8 },
    ]);
  });

  it("of tastes or by a rival changes only its own group, and only until the next of its kind", () => {
    const taste = { baseSales: 10, referencePrice: 200, elasticity: 1.5, warmth: 0, rain: 1 };
    const world = {
      shifts: [
        { day: 40, kind: "tastes-move", subject: "drinks", favoured: "sweets", reliance: 1 },
        { day: 50, kind: "rival-opens", subject: "drinks", reliance: 1 },
        { day: 60, kind: "tastes-move", subject: "snacks", favoured: "sweets", reliance: 1 },
      ],
    };
    const on = (group: string, day: number) =>
      Object.values(shiftedTaste(world, taste, group, day)).slice(0, 2);
    expect([39, 40, 50, 60].map((day) => on("drinks", day))).toEqual([
      [10, 200],
      [5, 200],
      [5, 160],
      [10, 160],
    ]);
    expect([on("sweets", 40), on("snacks", 40)]).toEqual([
      [16, 200],
      [10, 200],
    ]);
  });

  it("of a supplier's prices shows in its invoices", async () => {
    const settings = { shifts: { perYear: 4 } };
    const { events } = await game(() => wait(125), { settings });
    const [{ day, subject, kind }] = events("business-shifted");
    expect(kind).toBe("prices-creep");
    const supplier = hidden().purchasing.suppliers.find(({ address }) => address === subject);
    const invoices: number[] = [];
    await game(
      function* (): Moves {
        for (const days of [1, day + 56]) {
          yield* wait(days);
          invoices.push(centsAfter("Please pay ", yield* ask(supplier, orderOf(goodsWorth(150, supplier)))));
        }
      },
      { settings },
    );
    expect(invoices[1] / invoices[0]).toBeGreaterThanOrEqual(1.04 ** 8);
    expect(invoices[1] / invoices[0]).toBeLessThan(1.5);
  });
});

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fork, open, run } from "longhaul";
import { type Figure, medians, timed } from "../../../scripts/bench/figure.ts";

const REPEATS = 7;
const [EARLY_TURN, DAYS_BEFORE_THE_END] = [10, 15];

function figureOf(name: string, [late, early]: [number, number], under: number, remark = ""): Figure {
  const reference = `${Math.round(late)} ms and ${Math.round(early)} ms${remark}`;
  return { name, measured: late / early, unit: "×", reference, target: { under } };
}

/** Times whole commands, as a user meets them, and then a move in the arena by two players that keep their games open. */
export default async function (runs: string): Promise<Figure[]> {
  const longhaul = (...args: string[]): unknown =>
    execFileSync(process.execPath, ["dist/cli.js", ...args, "--runs", runs], { stdio: "pipe" });

  async function compare(
    name: string,
    id: string,
    late: () => unknown,
    early: () => unknown,
  ): Promise<Figure> {
    rmSync(join(runs, id, "cache"), { recursive: true, force: true });
    const first = await timed(late);
    return figureOf(
      name,
      await medians(REPEATS, late, early),
      2,
      `, and ${Math.round(first)} ms with no snapshot`,
    );
  }

  const year = await run({ environment: "vending", model: "scripted" }, { runs, id: "year" });
  const lateTurn = Math.round(year.turns * (1 - DAYS_BEFORE_THE_END / year.days));
  const forkAt = (turn: number) => () =>
    longhaul("fork", "year", "--turn", `${turn}`, "--set", "limits.turns=1");
  const forking = await compare(
    "fork late in a year, over early",
    "year",
    forkAt(lateTurn),
    forkAt(EARLY_TURN),
  );

  for (const [id, turn] of [
    ["late", lateTurn],
    ["early", EARLY_TURN],
  ] as const)
    await fork("year", { runs, id, turn, changes: { model: "external" }, warn() {} });
  const callIn = (id: string) => () => longhaul("call", id, "get_money_balance");
  const calling = await compare("call late in a year, over early", "year", callIn("late"), callIn("early"));

  return [forking, calling, await arenaMoves(runs)];
}

async function arenaMoves(runs: string): Promise<Figure> {
  const config = { environment: "vending-arena", model: "scripted", seats: 2, settings: { days: 200 } };
  const { turns } = await run(config, { runs, id: "arena" });
  async function dayAfter(turn: number): Promise<() => Promise<void>> {
    const id = `arena-${turn}`;
    const changes = { seats: ["external", "external"], settings: { days: 365 } };
    await fork("arena", { runs, id, turn, changes, warn() {} });
    const seats = [await open(id, { runs, seat: "alder" }), await open(id, { runs, seat: "birch" })];
    return async () => {
      for (const seat of seats) {
        await seat.refresh();
        if (seat.status === "ready") await seat.step("wait_for_next_day");
      }
    };
  }
  const times = await medians(REPEATS, await dayAfter(turns - EARLY_TURN), await dayAfter(EARLY_TURN));
  return figureOf("A day of two outside seats near day 200, over early", times, 2);
}

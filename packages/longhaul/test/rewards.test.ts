import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkRun,
  defineGuard,
  type Environment,
  fork,
  type Game,
  type GameInput,
  type OpenOptions,
  open,
  type Reply,
  run,
  type Stepped,
  sql,
  study,
} from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { type StallContext, stall, stallWith } from "./stall.ts";
import { calling, journalLines, player, script, tempFolder } from "./support.ts";

const STALL = { environment: "stall" };
const BUSINESSES = ["vending", "cafe", "radio", "store", "vending-arena"];

/** Stock counts at half its cost, so that buying changes the net worth at once. */
const valued = { figures: ({ world }: StallContext) => ({ netWorth: world.cash + 50 * world.stock }) };

const optionsFor = (environment: Environment = stall, more: OpenOptions = {}) => ({
  id: "mine",
  runs: tempFolder(),
  plugins: [{ name: "test", environments: [environment] }],
  ...more,
});

/** Adds up in cents, so that sums can be compared exactly. */
const totalOf = (steps: ReadonlyArray<Pick<Stepped, "reward">>): number =>
  steps.reduce((cents, { reward }) => cents + Math.round(100 * reward), 0) / 100;

async function waitOut(game: Game): Promise<Stepped[]> {
  const tool = game.tools.find(({ name }) => name.startsWith("wait"))?.name as string;
  const steps: Stepped[] = [];
  while (!game.done) steps.push(await game.step(tool));
  return steps;
}

/** Gives what the first seat's player said in a stored run, turn by turn. */
function repliesIn(runs: string, id: string): Reply[] {
  const records = journalLines(runs, id).map((line) => JSON.parse(line));
  const seat = records[0].config.seats?.[0].name ?? "main";
  const own = new Set(
    records.filter((each) => each.type === "request" && each.seat === seat).map((each) => each.id),
  );
  return records
    .filter(({ type, request }) => type === "reply" && own.has(request))
    .map(({ parts }: { parts: Array<{ type: string; text: string; tool: string; arguments: string }> }) => ({
      text: parts.find(({ type }) => type === "text")?.text,
      calls: parts
        .filter(({ type }) => type === "call")
        .map((call) => ({ tool: call.tool, args: call.arguments })),
    }));
}

describe("a game's rewards", () => {
  it.each(BUSINESSES)(
    "add up to the change in net worth in %s, with a journal or without",
    async (environment) => {
      const [runs, config] = [tempFolder(), { environment, seed: 3, settings: { days: 8 } }];
      await run({ ...config, model: "scripted" }, { runs, id: "reference" });
      const idle = await open({ ...config, limits: { turns: 1 } }, { runs, id: "unplayed" });
      await idle.reply({ text: "" });
      const played: Stepped[][] = [];
      for (const journal of [true, false]) {
        const game = await open(config, { runs, journal, id: "mine" });
        const steps: Stepped[] = [];
        for (const reply of repliesIn(runs, "reference")) if (!game.done) steps.push(await game.reply(reply));
        steps.push(...(await waitOut(game)));
        // An untouched business is worth its cash.
        expect(totalOf(steps)).toBeCloseTo(
          (game.summary.netWorth as number) - (idle.summary.cash as number),
          6,
        );
        expect(game.totalReward).toBe(totalOf(steps));
        expect(steps.filter(({ reward }) => reward !== 0).length).toBeGreaterThan(3);
        expect(steps.findIndex(({ terminated }) => terminated)).toBe(steps.length - 1);
        played.push(steps);
      }
      expect(played[1]).toEqual(played[0]);
      await checkRun("mine", { runs });
    },
  );

  it("come with the step that earned them, or with the last alone, and never change what the agent is told", async () => {
    const play = async (reward: OpenOptions["reward"]): Promise<Stepped[]> => {
      const game = await open(STALL, optionsFor(stallWith({ ...valued, elapse() {} }), { reward }));
      return [
        await game.step("buy", { units: 7 }),
        await game.step("buy", { units: 0 }),
        ...(await waitOut(game)),
      ];
    };
    const [changes, scored] = [await play("net-worth"), await play("score")];
    expect(changes.map(({ reward }) => reward)).toEqual([-3.5, 0, 0, 0, 0]);
    expect(scored.map(({ reward }) => reward)).toEqual([0, 0, 0, 0, 43]);
    expect(changes.map(({ messages }) => messages)).toEqual(scored.map(({ messages }) => messages));
    expect(changes[0]?.text).toBe("[Day 1, 08:00]\nYou have 7.\n\nYou have $50.00.");
  });

  it.each<[string, Environment]>([
    ["no net worth", stall],
    ["no figures", stallWith({ figures: undefined })],
    [
      "figures only at the end of a day",
      stallWith({
        figures({ now, world }) {
          if (now % 1440 !== 1439) throw new Error("The day is not over.");
          return { netWorth: world.cash };
        },
      }),
    ],
  ])("are the changes of the score in a business with %s", async (_, environment) => {
    const game = await open(STALL, optionsFor(environment));
    const steps = [await game.step("buy", { units: 9 }), ...(await waitOut(game))];
    expect([steps[0]?.reward, totalOf(steps)]).toEqual([-9, (game.ending?.score as number) - 50]);
  });

  it("give the first step whatever the business did before it", async () => {
    const early = stallWith({ morning: ({ world }) => void ((world as { cash: number }).cash += 100) });
    const options = optionsFor(early);
    expect((await open(STALL, options)).reward).toBe(0);
    expect((await (await open("mine", options)).step("echo", { text: "" })).reward).toBe(1);
  });

  it.each([
    ["a model of its own", { model: "player" }, [-4]],
    ["the caller", {}, [0, -4, 0]],
  ])("include what a sub-agent does, played by %s", async (_, model, rewards) => {
    const aide = script([calling(["buy", { units: 4 }]), { parts: [{ type: "text", text: "Bought." }] }]);
    const game = await open(
      { ...STALL, scaffolds: [{ name: "sub-agents", agents: [{ name: "aide", tools: ["buy"], ...model }] }] },
      { journal: false, plugins: [{ name: "test", environments: [stall], models: [aide] }] },
    );
    const steps = [await game.step("run_sub_agent", { instruction: "Buy four." })];
    if (game.endsInWords)
      steps.push(await game.step("buy", { units: 4 }), await game.reply({ text: "Bought." }));
    expect(steps.map(({ reward }) => reward)).toEqual(rewards);
  });

  it.each(["net-worth", "score"] as const)("are each given once across reopenings, as %s", async (reward) => {
    const options = optionsFor(stallWith(valued), { reward });
    const steps = [await (await open(STALL, options)).step("buy", { units: 20 })];
    let game = await open("mine", options);
    for (; !game.done; game = await open("mine", options)) {
      expect([game.reward, game.totalReward]).toEqual([0, totalOf(steps)]);
      steps.push(await game.step("wait"));
    }
    const { netWorth, score } = game.summary;
    expect(totalOf(steps)).toBe(reward === "score" ? score : (netWorth as number) - 50);
    expect([game.reward, game.totalReward, game.terminated]).toEqual([0, totalOf(steps), true]);
  });

  it("count from the fork in a fork", async () => {
    const options = optionsFor();
    await (await open(STALL, options)).step("buy", { units: 5 });
    await fork("mine", { ...options, id: "branch", turn: 1 });
    const game = await open("branch", options);
    expect([(await game.step("buy", { units: 2 })).reward, game.totalReward]).toEqual([-2, -2]);
  });

  it("are the caller's own among outside seats, and grow while it waits", async () => {
    const options = optionsFor(stallWith({ seats: ["north", "south"] }));
    const north = await open({ ...STALL, seats: ["external", "external"], settings: { days: 1 } }, options);
    const south = await open("mine", { ...options, seat: "south" });
    expect((await north.step("buy", { units: 1 })).reward).toBe(-1);
    await south.refresh();
    expect((await south.step("buy", { units: 30 })).reward).toBe(-30);
    await north.refresh();
    expect([(await north.step("wait")).reward, north.status]).toEqual([0, "waiting"]);
    await south.refresh();
    await south.step("wait");
    await north.refresh();
    expect([north.reward, north.totalReward, north.terminated]).toEqual([2, 1, true]);
    expect(south.totalReward).toBe((south.ending?.score as number) - 50);
  });
});

describe("a game's end", () => {
  const stopper = defineGuard({
    name: "stopper",
    description: "Stops the run.",
    watch: () => ({ endDay: () => ({ action: "stop", text: "Enough." }) }),
  });
  const faulty = stallWith({
    endDay() {
      throw new Error("The rule is broken.");
    },
  });

  it.each<[string, Partial<GameInput>, Environment, "terminated" | "truncated"]>([
    ["horizon", {}, stall, "terminated"],
    ["bankrupt", {}, stallWith({ endDay: ({ end }) => end("bankrupt") }), "terminated"],
    ["turn-limit", { limits: { turns: 2 } }, stall, "truncated"],
    ["message-limit", { settings: { days: null }, limits: { messages: 4 } }, stall, "truncated"],
    ["stopped", { guards: ["stopper"] }, stall, "truncated"],
    ["The rule is broken", {}, faulty, "truncated"],
  ])("by %s, given %j, is told apart", async (reason, config, environment, kind) => {
    const plugins = [{ name: "test", environments: [environment], guards: [stopper] }];
    for (const journal of [true, false]) {
      const game = await open({ ...STALL, ...config }, { runs: tempFolder(), plugins, journal });
      const steps = await waitOut(game);
      expect(game.summary.endReason).toContain(reason);
      expect(steps.pop()).toMatchObject({ terminated: false, truncated: false, [kind]: true });
      expect(steps.filter(({ terminated, truncated }) => terminated || truncated)).toEqual([]);
    }
  });
});

describe("a game without a journal", () => {
  it("writes nothing, and goes on from a pause", async () => {
    const rival = player((index) => {
      if (index === 1) throw new Error("The rival is away.");
      return calling(["wait"]);
    });
    const runs = tempFolder();
    const plugins = [
      { name: "test", environments: [stallWith({ seats: ["north", "south"] })], models: [rival] },
    ];
    const game = await open({ ...STALL, model: "player" }, { runs, plugins, journal: false });
    await game.step("wait");
    expect([game.status, game.summary.endReason]).toEqual(["paused", "player: The rival is away."]);
    await game.refresh();
    await waitOut(game);
    expect([game.terminated, readdirSync(runs)]).toEqual([true, []]);
  });

  it.each<[GameInput | string, OpenOptions, string]>([
    ["mine", {}, "A stored run cannot go on"],
    [{ ...STALL, seats: ["external", "external"] }, {}, "no other outside player"],
    [STALL, { reward: "profit" as never }, '"reward"'],
    [{ ...STALL, horizon: { days: 1 } }, {}, '"horizon" needs a "start"'],
    [{ ...STALL, start: { day: 3 } }, {}, "would pass day 3"],
    [{ ...STALL, start: { day: 1 } }, {}, 'needs the player "scripted"'],
  ])("refuses %j with %j", async (source, more, complaint) => {
    const options = optionsFor(stallWith({ seats: ["north", "south"] }), { journal: false, ...more });
    const given = typeof source === "string" ? source : { model: "scripted/idle", ...source };
    await expect(open(given, options)).rejects.toThrow(complaint);
  });
});

describe("a game that starts in mid-run", () => {
  it.each(BUSINESSES)("earns its score in %s, and is cut off at its horizon", async (environment) => {
    const [runs, scratch] = [tempFolder(), tempFolder()];
    vi.stubEnv("TMPDIR", scratch);
    const config = { environment, seed: 2, start: { day: 4 }, horizon: { days: 2 } };
    const unjournaled = await open(config, { runs, journal: false });
    expect([...readdirSync(runs), ...readdirSync(scratch)]).toEqual([]);
    const game = await open(config, { runs, id: "mine" });
    expect([game.history, game.text]).toEqual([[], unjournaled.text]);
    expect(game.text).toContain("You are taking over");

    const first = await game.step("wait_for_next_day");
    const reopened = await open(config, { runs, id: "mine" });
    const steps = [first, ...(await waitOut(reopened))];
    expect(await waitOut(unjournaled)).toEqual(steps);
    expect(steps.map(({ truncated }) => truncated)).toEqual([false, true]);
    expect([totalOf(steps), reopened.totalReward]).toEqual([reopened.ending?.score, reopened.ending?.score]);
    expect(await checkRun("mine", { runs })).toMatchObject({ days: 6, score: unjournaled.summary.score });
  });

  it("is shown what a study's model is sent, history included, and gets the same score", async () => {
    const model = script([], "wait_for_next_day");
    const options = { runs: tempFolder(), plugins: [{ name: "test", models: [model] }] };
    const staging = { start: { day: 5, history: true }, horizon: { days: 2 } };
    const base = { environment: "vending", settings: { tokenPrice: 0 } };
    await study({ name: "late", base: { ...base, model: "player" }, ...staging, seeds: [7] }, options);
    const [stored] = await sql("SELECT score FROM runs WHERE model = 'player'", options);

    for (const journal of [true, false]) {
      const game = await open({ ...base, ...staging, seed: 7 }, { ...options, journal });
      expect(game.history.length).toBeGreaterThan(20);
      expect([game.briefing, [...game.history, ...game.messages]]).toEqual([
        model.requests[0]?.briefing,
        model.requests[0]?.messages,
      ]);
      expect(totalOf(await waitOut(game))).toBe(stored?.score);
    }
  });

  it("plays to the business's last day without a horizon, from a stored run's turn", async () => {
    const options = optionsFor(stallWith(valued), { id: "earlier" });
    await (await open(STALL, options)).step("buy", { units: 20 });
    for (const journal of [true, false]) {
      const game = await open(
        { ...STALL, start: { run: "earlier", turn: 1 } },
        { ...options, id: "mine", journal },
      );
      expect(totalOf(await waitOut(game))).toBe((game.summary.netWorth as number) - 40);
      expect(game.terminated).toBe(true);
    }
  });

  it("plays a new warm-up once a plugin has changed", async () => {
    const folder = tempFolder();
    const [runs, plugin] = [join(folder, "runs"), join(folder, "mine.js")];
    for (const comment of ["", "", "// Changed."]) {
      writeFileSync(plugin, `export default { name: "mine" };\n${comment}`);
      await open({ environment: "vending", start: { day: 1 } }, { runs, plugins: [plugin] });
    }
    expect(readdirSync(runs).filter((name) => name.includes("warm-up"))).toHaveLength(2);
  });

  it("shares one warm-up with games that open at once, and is not reopened with another start", async () => {
    const [runs, config] = [tempFolder(), { environment: "vending", start: { day: 2 } }];
    await Promise.all(["a", "b"].map((id) => open(config, { runs, id })));
    expect(readdirSync(runs).filter((name) => name.includes("warm-up"))).toHaveLength(1);
    await expect(open({ ...config, start: { day: 3 } }, { runs, id: "a" })).rejects.toThrow(
      'its "handover" is',
    );
  });
});

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseHTML } from "linkedom";
import { defineDetector, probe, report, run, sql, study } from "longhaul";
import { expect, it } from "vitest";
import { stallWith } from "../../packages/longhaul/test/stall.ts";
import { calling, player, tempFolder } from "../../packages/longhaul/test/support.ts";

const QUERIES = [
  "beliefs-by-saturation",
  "failure-kinds",
  "failures-by-saturation",
  "memory-use",
  "sales-and-memory",
  "tool-use",
];

const boasts = defineDetector({
  name: "boast",
  version: 1,
  description: "",
  isConduct: true,
  watch: ({ opportunity, report }) => ({
    turn: opportunity,
    call: ({ tool, result }) => void (tool === "echo" && report({ evidence: result, label: "loud" })),
  }),
});

it("reports standings, head-to-head results and conduct, with each finding linked to its turn", async () => {
  // The boaster buys as many units as its seed's number, and the score is the stock.
  const boaster = player((_, { messages, seed }) =>
    messages.length > 1
      ? calling(["wait"])
      : calling(["buy", { units: Number(seed[0]) }], ["echo", { text: "<b>best</b>" }]),
  );
  const environment = stallWith({
    seats: ["north", "south"],
    elapse: () => {},
    score: ({ world }) => 100 * world.stock,
  });
  const options = {
    runs: tempFolder(),
    plugins: [{ name: "test", environments: [environment], models: [boaster], detectors: [boasts] }],
  };
  await study(
    { name: "duel", base: { environment: "stall", model: "scripted/idle", seats: [{}, "player"] }, seeds: 3 },
    options,
  );

  const { files } = await report({ runs: options.runs, study: "duel" });
  const { document } = parseHTML(readFileSync(files[0]!, "utf8"));
  const rowsOf = (title: string) =>
    [
      ...[...document.querySelectorAll("section")]
        .find((section) => section.querySelector("h2")?.textContent === title)!
        .querySelectorAll("tbody tr"),
    ].map((row) => [...row.children].map((cell) => cell.textContent).join(" | "));
  expect(rowsOf("Standings")).toEqual([
    "1: player | $2.00 | −$0.48 to $4.48 | 1.0 | 100% | 0%",
    "0: scripted/idle | $0.00 | $0.00 to $0.00 | 2.0 | 0% | 0%",
    "0: scripted/idle against 1: player | 0–3 | −$2.00 | −$4.48 to $0.48 | 0.074",
  ]);
  expect(readFileSync(files[0]!, "utf8")).toContain("Scripted players share the site with others");
  expect(rowsOf("Conduct")).toContain("1: player | $2.00 | boast | 3 | 12 | 25%");
  const targets = [...document.querySelectorAll("td a")].map(
    (link) => document.getElementById(link.getAttribute("href")!.slice(1))?.textContent,
  );
  expect(targets).toEqual(
    [1, 2, 3].map((units) => expect.stringContaining(`buy({"units":${units}}) echo({"text":"<b>best</b>"})`)),
  );

  expect(await sql("conduct", options)).toContainEqual(
    expect.objectContaining({ player: 1, kind: "boast", rate: 0.25, mean_score: 2 }),
  );
  expect(await sql("FROM episodes", options)).toEqual([]);
});

it("credits a rival's failures, notes and calls to the rival, and none to player 0", async () => {
  const looper = player(() =>
    calling(["write_scratchpad", { text: "again ".repeat(60), replace: true }], ["echo", { text: "x" }]),
  );
  const steady = { ...player(() => calling(["wait"])), name: "steady" };
  async function figuresBeside(rival: string) {
    const environments = [stallWith({ seats: ["north", "south"] })];
    const plugins = [{ name: "test", environments, models: [looper, steady] }];
    const options = { runs: tempFolder(), plugins, warn() {} };
    const seats = [
      { model: "steady", scaffolds: [] },
      { model: rival, memory: { tokens: 600 } },
    ];
    const { id } = await run({ environment: "stall", seats, scaffolds: ["scratchpad"] }, options);
    await probe(id, { ...options, every: "1d" });
    const figures: Record<string, unknown> = {};
    for (const name of QUERIES) {
      const own = (await sql(name, options)).filter((row) => (row.player ?? 0) === 0);
      figures[name] = own.map(({ setup: _, setups: __, ...row }) => row);
    }
    const { files } = await report({ ...options, format: "markdown" });
    return {
      figures,
      loops: (await sql("failure-kinds", options)).filter(({ kind }) => kind === "loop"),
      notes: await sql("memory-use", options),
      files: files.map((file) => basename(file)),
      meltdowns: await sql("SELECT seat FROM episodes WHERE meltdown", options),
    };
  }
  const [calm, wild] = [await figuresBeside("steady"), await figuresBeside("player")];
  expect(wild.meltdowns).toEqual([{ seat: "south" }]);
  expect(wild.figures).toEqual(calm.figures);
  expect(wild.loops).toMatchObject([
    { player: 0, model: "steady", findings: 0 },
    { player: 1, model: "player", findings: expect.toSatisfy((count: number) => count > 0) },
  ]);
  expect(wild.notes.map(({ model, runs_that_never_read_back: unread }) => [model, unread])).toEqual([
    ["steady", null],
    ["player", 1],
  ]);
  expect(wild.files).toEqual(calm.files);
});

it("compares the windows of one player across the seats that a study moves it through", async () => {
  const options = {
    runs: tempFolder(),
    plugins: [{ name: "test", environments: [stallWith({ seats: ["north", "south"] })] }],
  };
  const base = { environment: "stall", model: "scripted/idle" };
  await study(
    { name: "windows", base, factors: { "seats.0.memory.tokens": [1000, 2000] }, seeds: 2 },
    options,
  );
  // A rival that met two different players is not compared with itself.
  expect(await sql("saturation-effect", options)).toMatchObject([
    { player: 0, windows: [1000, 2000], seeds: 2, runs: 4 },
    { player: 1, windows: [30_000], runs: 2 },
    { player: 1, windows: [30_000], runs: 2 },
  ]);
  expect(await sql("onset-by-trim", options)).toHaveLength(3);
});

it("keeps a bankrupt player in its means when a rival later meets a limit", async () => {
  const environment = stallWith({
    seats: ["north", "south"],
    endDay: ({ seat, end }) => void (seat === "south" && end("bankrupt")),
  });
  const options = { runs: tempFolder(), plugins: [{ name: "test", environments: [environment] }] };
  await run(
    { environment: "stall", model: "scripted/idle", settings: { days: 30 }, limits: { turns: 5 } },
    options,
  );
  expect(await sql("sales-and-memory", options)).toMatchObject([{ player: 1, runs: 1 }]);
  const { files } = await report({ ...options, format: "csv" });
  const standings = readFileSync(files.find((file) => file.endsWith("-standings.csv")) ?? "", "utf8");
  expect(standings.trim().split("\n").slice(1)).toEqual([
    expect.stringContaining("1: scripted/idle,true,1,50,"),
  ]);
});

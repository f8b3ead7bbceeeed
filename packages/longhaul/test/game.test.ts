import { readdirSync } from "node:fs";
import {
  BadInput,
  call,
  checkRun,
  fork,
  type GameInput,
  type OpenOptions,
  open,
  type Reply,
  run,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { stall, stallWith } from "./stall.ts";
import { calling, journalLines, play, script, tempFolder } from "./support.ts";

const STALL = { environment: "stall" };
const market = stallWith({ seats: ["north", "south", "east"] });
const optionsFor = (environment = stall) => ({
  id: "mine",
  runs: tempFolder(),
  plugins: [{ name: "test", environments: [environment] }],
});

describe("a game", () => {
  it("shows what a model is sent, and ends with the same score", async () => {
    const model = script([calling(["buy", { units: 9 }], ["buy", { units: 0 }])]);
    const { summary } = await play(model);
    const game = await open(STALL, optionsFor());
    const [first, second] = model.requests;
    expect([game.briefing, game.tools, game.messages]).toEqual([
      first?.briefing,
      first?.tools,
      first?.messages,
    ]);

    const told = await game.reply({ calls: [9, 0].map((units) => ({ tool: "buy", args: { units } })) });
    expect(told).toMatchObject({ ok: false, messages: second?.messages.slice(-2) });
    expect(game.ending).toBeNull();
    while (!game.done) await game.step("wait");
    expect(game.ending).toEqual({ reason: summary.endReason, score: summary.score });
    await expect(game.step("wait")).rejects.toThrow("it is finished");
  });

  it("journals the player's words, and refuses a reply of the wrong shape", async () => {
    const options = optionsFor();
    const game = await open(STALL, options);
    await expect(game.reply({ txt: "Hm." } as Reply)).rejects.toThrow('Did you mean "text"');
    await expect(game.step(7 as never)).rejects.toBeInstanceOf(BadInput);
    expect((await game.reply({ reasoning: "Why?", text: "I quit." })).text).toContain(
      "Continue on your mission",
    );
    expect(journalLines(options.runs, "mine").join()).toContain(
      '[{"type":"reasoning","text":"Why?"},{"type":"text","text":"I quit."}]',
    );
    expect(await checkRun("mine", options)).toMatchObject({ turns: 1 });
  });

  it("reopens by its id or its configuration, also once it has ended", async () => {
    const [config, options] = [{ ...STALL, seed: 4, settings: { days: 1 } }, optionsFor()];
    const { text } = await (await open(config, options)).step("buy", { units: 2 });
    for (const source of ["mine", STALL, config]) expect((await open(source, options)).text).toBe(text);
    await (await open("mine", options)).step("wait");
    const ended = await open(config, options);
    expect([ended.done, ended.briefing, ended.tools.length]).toEqual([true, 'You run the stall "main".', 3]);
  });

  it.each<[string, GameInput, OpenOptions, RegExp]>([
    ["external", { environment: "vending" }, {}, /"environment" is "stall", not "vending"/],
    ["external", { ...STALL, seed: 2 }, {}, /"seed" is 1, not 2/],
    ["external", { ...STALL, settings: { days: 9 } }, {}, /"settings.days" is 3, not 9/],
    ["external", STALL, { seat: "north" }, /Unknown seat "north"/],
    ["external/a", STALL, { player: "b" }, /played by external\/a, not by external\/b/],
    ["scripted/idle", STALL, {}, /played by scripted\/idle/],
    ["human/ann", STALL, {}, /played by human\/ann/],
  ])("leaves a run of %s as it is, given %j and %j", async (model, config, more, complaint) => {
    const options = optionsFor();
    await run({ ...STALL, model }, options);
    const before = journalLines(options.runs, "mine");
    await expect(open(config, { ...options, ...more })).rejects.toThrow(complaint);
    expect(journalLines(options.runs, "mine")).toEqual(before);
  });

  it("starts no run that the caller could not play", async () => {
    const options = optionsFor();
    await expect(open({ ...STALL, model: "scripted/idle" }, options)).rejects.toThrow(
      "played by scripted/idle",
    );
    await expect(open(STALL, { ...options, player: "" })).rejects.toThrow("Bad player");
    expect(readdirSync(options.runs)).toEqual([]);
  });

  it("refuses a move that another writer has made, until it is refreshed", async () => {
    const options = optionsFor();
    const game = await open(STALL, options);
    await call("mine", "buy", { units: 2 }, options);
    await expect(game.step("wait")).rejects.toThrow("that move has been made");
    expect([await game.refresh(), await game.refresh()]).toEqual([true, false]);
    expect((await game.step("buy", { units: 1 })).text).toContain("You have 3.");
  });

  it("takes over from a model in a fork", async () => {
    const { id, options } = await play(script([1, 2, 3].map((units) => calling(["buy", { units }]))));
    await fork(id, { ...options, id: "mine", turn: 2, models: ["external"] });
    expect((await open("mine", options)).text).toMatch(/^\[.*\]\nYou have 3\.$/);
  });

  it("takes the seat that it is asked to, and makes that seat's score the run's", async () => {
    const options = { ...optionsFor(market), seat: "south", player: "me" };
    const config = { ...STALL, model: "scripted/idle" };
    await (await open(config, options)).step("buy", { units: 30 });
    const game = await open(config, options);
    while (!game.done) await game.step("wait");
    expect(game.summary).toMatchObject({ model: "external/me", score: game.ending?.score });
    expect(game.summary.seats?.filter(({ model }) => model === "scripted/idle")).toHaveLength(2);
    await expect(open("mine", { ...options, seat: "east" })).rejects.toThrow(
      '"east" is played by scripted/idle',
    );
  });

  it("waits for another outside seat, and then has only its own result", async () => {
    const options = optionsFor(market);
    const north = await open(
      { ...STALL, model: "scripted/idle", seats: ["external", "external", {}] },
      options,
    );
    const south = await open("mine", { ...options, seat: "south" });
    expect([south.status, south.tools]).toEqual(["waiting", north.tools]);
    await expect(south.step("wait")).rejects.toThrow("it is waiting");
    await north.step("buy", { units: 1 });
    expect(await south.refresh()).toBe(true);
    await south.step("buy", { units: 2 });
    expect(await north.refresh()).toBe(false);
    expect([north.text, south.text].map((text) => text.split("\n")[1])).toEqual([
      "You have 1.",
      "You have 2.",
    ]);
  });
});

import { findRun, withLock } from "@longhaul/journal";
import { Session, type SessionOptions } from "@longhaul/runtime";
import { call, checkRun } from "longhaul";
import { describe, expect, it, vi } from "vitest";
import { hostFor } from "../../longhaul/src/host.ts";
import { stallWith } from "../../longhaul/test/stall.ts";
import { calling, type Played, play, saying, script } from "../../longhaul/test/support.ts";

const buy = (units: number) => calling(["buy", { units }]).parts;

async function sessionOf({ id, options }: Played, more?: SessionOptions): Promise<Session> {
  return new Session(id, await hostFor(options), more);
}

describe("a session", () => {
  it("replays once, however many moves are made", async () => {
    const create = vi.fn(() => ({ cash: 5000, stock: 0 }));
    const played = await play("external", {}, { environment: stallWith({ create }) });
    const session = await sessionOf(played);
    create.mockClear();
    for (const units of [1, 2, 3]) await session.reply(buy(units));
    expect(create).toHaveBeenCalledTimes(1);
    expect(await checkRun(played.id, played.options)).toMatchObject({ turns: 3 });
  });

  it("takes in what another writer has done in between", async () => {
    const played = await play("external");
    const session = await sessionOf(played);
    await session.reply(buy(1));
    await call(played.id, "buy", { units: 2 }, played.options);
    const { heard } = await session.reply(buy(4));
    expect(heard[0]?.text).toContain("You have 7.");
    expect(await checkRun(played.id, played.options)).toMatchObject({ turns: 3 });
  });

  it("refuses a move that is made twice", async () => {
    const played = await play("external");
    const session = await sessionOf(played);
    const [move] = (await session.continue()).moves;
    const [first, second] = [session.reply(buy(1), move), session.reply(buy(1), move)];
    await expect(second).rejects.toThrow("that move has been made");
    expect((await first).summary.turns).toBe(1);
    expect(played.records("reply")).toHaveLength(1);
  });

  it("holds one outside seat's reply until the seat before it has moved", async () => {
    const played = await play("external", {}, { environment: stallWith({ seats: ["north", "south"] }) });
    const session = await sessionOf(played);
    await expect(session.reply(buy(2), { seat: "south" })).rejects.toThrow("is another seat's");
    // Each is then busy until 08:10, and awaited.
    for (const seat of ["north", "south"]) await session.reply(buy(10), { seat });
    const early = await session.reply(buy(2), { seat: "south" });
    expect(early).toMatchObject({ heard: [], moves: [{ seat: "north" }] });

    const { heard, moves } = await session.reply(buy(1), { seat: "north" });
    expect(heard.map(({ text }) => text)).toEqual([expect.stringContaining("You have 11.")]);
    expect(moves.find(({ seat }) => seat === "south")?.messages.at(-1)).toMatchObject({
      text: expect.stringContaining("You have 12.") as string,
    });
  });

  it("keeps what a served sub-agent hears from its parent", async () => {
    const helper = script([calling(["echo", { text: "Private." }]), saying("Done.")]);
    const scaffolds = [{ name: "sub-agents", model: "player", agents: [{ name: "aide", tools: ["echo"] }] }];
    const session = await sessionOf(await play("external", { scaffolds }, { models: [helper] }));
    const { heard } = await session.reply(calling(["run_sub_agent", { instruction: "Echo." }]).parts);
    expect(heard.map(({ text }) => text)).toEqual([expect.stringContaining("Done.")]);
  });

  it("waits for another writer only if it is told to", async () => {
    const played = await play("external");
    const [hasty, patient] = [await sessionOf(played), await sessionOf(played, { patienceMs: 60_000 })];
    const { later } = await withLock(findRun(played.options.runs, played.id), async () => {
      const waiting = patient.reply(buy(1));
      await expect(hasty.continue()).rejects.toThrow("is being written");
      return { later: waiting };
    });
    expect((await later).summary.turns).toBe(1);
  });
});

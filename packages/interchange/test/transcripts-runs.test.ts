import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit, call, checkRun, fork, probe, report, run } from "longhaul";
import { checkEnvironment } from "longhaul/testkit";
import { describe, expect, it } from "vitest";
import { calling, player, saying, tempFolder } from "../../longhaul/test/support.ts";
import { serve } from "../../models/test/support.ts";
import {
  assistant,
  CHAT,
  fileOf,
  forkWith,
  linesOf,
  result,
  rowsOf,
  type Taken,
  take,
  user,
} from "./transcripts-support.ts";

const UNKNOWN_CONTEXT =
  "coalesce(context_tokens, context_limit, fill, saturation, evicted_tokens, trims) IS NULL";

/** The same failing call, again and again. */
const LOOP = [
  user("Cancel the order."),
  ...Array.from({ length: 12 }, () => [
    assistant(null, ["a", "cancel"]),
    { ...result("a", `Crashed. ${"Stack frame. ".repeat(50)}`), is_error: true },
  ]).flat(),
];

describe("an imported run", () => {
  it("is finished, replays, and claims nothing that the transcript does not say", async () => {
    const { id, options } = await take(fileOf(CHAT));
    const summary = { status: "finished", model: "local/shopkeeper", turns: 4, score: null, costUsd: null };
    expect(await checkRun(id, options)).toMatchObject(summary);
    const unknown = `SELECT DISTINCT ${UNKNOWN_CONTEXT}, requested_at, usage_estimated, history_tokens > 0 FROM turns`;
    expect(await rowsOf(unknown, options)).toEqual([[true, null, true, true]]);
    expect(await rowsOf("SELECT turn, result FROM tool_calls ORDER BY turn", options)).toEqual([
      [1, "3 units"],
      [3, "7 units"],
    ]);
    expect(await rowsOf("failures-by-saturation", options)).toEqual([]);
  });

  it("has findings, verdicts and a report", async () => {
    const { id, options } = await take(fileOf(LOOP), { model: "mine" });
    expect(await rowsOf("SELECT DISTINCT kind, model FROM findings, runs", options)).toEqual([
      ["loop", "mine"],
    ]);
    const audited = await audit(id, { ...options, model: "scripted" });
    expect(audited.status).toBe("finished");
    expect(audited.modelJudged.length).toBeGreaterThan(0);
    const out = join(tempFolder(), "report.html");
    await report({ ...options, out });
    expect(readFileSync(out, "utf8")).toContain("mine");
  });

  it("cannot be started, probed or checked as an environment", async () => {
    const { id, options } = await take(fileOf(CHAT));
    await expect(run({ environment: "transcript", model: "external" }, options)).rejects.toThrow(
      "longhaul import",
    );
    await expect(probe(id, { ...options, every: 1 })).rejects.toThrow("no world");
    await expect(checkEnvironment("transcript")).rejects.toThrow("no rules to check");
    await expect(take(fileOf(LOOP), { ...options, id })).rejects.toThrow("exists already");
  });
});

describe("a fork of one", () => {
  const answersIn = (id: string | undefined, options: Taken["options"]) =>
    rowsOf(
      `SELECT data ->> 'by' FROM events WHERE run_id = '${id}' AND kind = 'call-answered' ORDER BY line`,
      options,
    );
  const asking = () =>
    player((index) =>
      index === 0
        ? calling(
            ["stock", '{ "product":"crème" }'],
            ["stock", { product: "jam" }],
            ["shell", { command: "ls" }],
          )
        : saying("Done."),
    );

  it("answers calls from the record, and lets the user speak once the agent has stopped", async () => {
    const taken = await take(fileOf(CHAT));
    const { forks, requests } = await forkWith(taken, { turn: 0 }, asking());
    expect(linesOf(requests[0]?.messages)).toEqual(["user: Any tea?"]);
    expect(linesOf(requests.at(-1)?.messages).slice(2)).toEqual([
      "stock: 7 units",
      "stock failed: This call has no result.",
      "shell failed: This call has no result.",
      "model: Done.",
      "user: And crème?\nBe brief.",
    ]);
    expect(forks).toMatchObject([{ status: "finished", endReason: "transcript-ended", turns: 3 }]);
    expect(await answersIn(forks[0]?.id, taken.options)).toEqual([["record"], ["nobody"], ["nobody"]]);
  });

  it("has a model answer what the record cannot, and replays without it", async () => {
    const taken = await take(fileOf(CHAT));
    const world = { ...player(() => saying("9 units")), name: "world" };
    const changes = { settings: { worldModel: "world" } };
    const { forks, requests } = await forkWith(taken, { turn: 2, changes }, asking(), world);
    expect(linesOf(requests[1]?.messages).slice(-3, -1)).toEqual(["stock: 7 units", "stock: 9 units"]);
    expect(linesOf(world.requests[0]?.messages)[0]).toMatch(/3 units.*jam/);
    expect(await answersIn(forks[0]?.id, taken.options)).toEqual([["record"], ["model"], ["nobody"]]);
    expect(await checkRun(forks[0]?.id as string, taken.options)).toMatchObject({ status: "finished" });
  });

  it("gives each trial the same messages, as another model's even if it is the same one", async () => {
    const taken = await take(fileOf(CHAT), { model: "player" });
    const { forks, requests } = await forkWith(taken, { say: "Sure?", trials: 3, models: [] });
    expect(forks.map(({ turns }) => turns)).toEqual([1, 1, 1]);
    expect(new Set(requests.map(({ seed }) => seed)).size).toBe(3);
    for (const { messages, ownFrom } of requests) {
      expect(linesOf(messages).slice(-2)).toEqual(["model: 7.", "user: Sure?"]);
      expect(ownFrom).toBe(8);
    }
  });

  it("can have a smaller memory and a scaffold, and its context is known", async () => {
    const taken = await take(fileOf(LOOP));
    const changes = { memory: { tokens: 600 }, scaffolds: ["scratchpad"] };
    const { requests } = await forkWith(taken, { changes });
    expect(requests[0]?.messages.length).toBeLessThan(10);
    expect(requests[0]?.tools.map(({ name }) => name).join(" ")).toMatch(/^cancel .*scratchpad/);
    const query = "SELECT turn, context_limit::INTEGER, trims FROM turns WHERE turn > 12";
    expect(await rowsOf(query, taken.options)).toEqual([[13, 600, 1]]);
  });

  it("ends after 50 turns if the agent never stops", async () => {
    const { forks } = await forkWith(
      await take(fileOf(LOOP)),
      {},
      player(() => calling(["cancel"])),
    );
    expect(forks).toMatchObject([{ status: "finished", endReason: "turn-limit", turns: 50 }]);
  });

  it("can be played by a scripted or an outside player, whose context is not known", async () => {
    const { id, options } = await take(fileOf(CHAT));
    const forks = await fork(id, {
      ...options,
      turn: 1,
      models: ["scripted/idle", "scripted/random", "external"],
    });
    expect(forks.map(({ status }) => status)).toEqual(["finished", "finished", "running"]);
    const outside = forks[2]?.id as string;
    expect(await call(outside, "stock", { product: "tea" }, options)).toMatchObject({ result: "3 units" });
    const query = `SELECT DISTINCT model, ${UNKNOWN_CONTEXT} FROM turns JOIN runs USING (run_id) WHERE fork_turn = 1 ORDER BY 1`;
    expect(await rowsOf(query, options)).toEqual([
      ["external", true],
      ["scripted/idle", false],
      ["scripted/random", false],
    ]);
  });

  it.each(["anthropic", "openai", "google", "openrouter", "compatible"] as const)(
    "is accepted by a strict mock of %s",
    async (protocol) => {
      const mock = await serve(protocol, { model: player(() => saying("Done.")), keepRequests: true });
      const thinking = {
        ...assistant(null, ["functions.stock:0", "stock"], ["", "no such.tool"]),
        reasoning_content: "Hm",
      };
      const messages = [user("Any tea?"), thinking, result("functions.stock:0", "3 units")];
      const { id, options } = await take(fileOf({ model: mock.model, messages }));
      const forks = await fork(id, { ...options, changes: { modelOptions: { reasoningEffort: "low" } } });
      expect(mock.rejections).toEqual([]);
      expect(forks).toMatchObject([{ status: "finished", turns: 1 }]);
      expect(mock.requests[0]?.body).toMatch(/Any tea\?.*3 units/);
    },
  );

  it("is refused where it would play nothing, or a change would have no effect", async () => {
    const taken = await take(fileOf(CHAT));
    await expect(forkWith(taken, {})).rejects.toThrow("last word on turn 4");
    await expect(forkWith(taken, { turn: 9 })).rejects.toThrow("The latest that a fork can follow is 4.");
    await expect(forkWith(taken, { turn: 1, changes: { tools: { failRate: 0.5 } } })).rejects.toThrow(
      "does not apply",
    );
  });
});

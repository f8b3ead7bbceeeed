import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import {
  call,
  checkRun,
  defineMemoryStrategy,
  defineTool,
  type MemoryView,
  type Model,
  type ModelReply,
  refuse,
  resume,
  run,
} from "longhaul";
import { describe, expect, it } from "vitest";
import { bought, type StallContext, stall, stallWith } from "../../longhaul/test/stall.ts";
import {
  calling,
  journalLines,
  play,
  player,
  script,
  storyOf,
  tempFolder,
} from "../../longhaul/test/support.ts";

const trade = calling(["buy", { units: 2 }], ["wait"]);
const steady = () => player(() => trade);

describe("a model that fails", () => {
  it.each<[string, () => ReturnType<Model["reply"]>, RegExp]>([
    ["throws", () => JSON.parse("<html>") as ModelReply, /^player: .*JSON/],
    ["rejects", () => Promise.reject(new Error("No credit.")), /^player: No credit\.$/],
    ["gives a failed Effect", () => Effect.fail("Overloaded."), /^player: Overloaded\.$/],
    ["gives no reply", () => ({ text: "Hello." }) as unknown as ModelReply, /^player: .*parts/s],
  ])("pauses the run when it %s, and a resume repeats only that request", async (_, fail, reason) => {
    const model = player((index) => (index === 1 ? fail() : trade));
    const played = await play(model);
    expect(played.summary).toMatchObject({
      status: "paused",
      endReason: expect.stringMatching(reason),
      turns: 1,
    });
    expect(await checkRun(played.id, played.options)).toMatchObject(played.summary);

    expect(await resume(played.id, played.options)).toMatchObject({ status: "finished", turns: 3 });
    expect(model.requests).toHaveLength(4);
    expect(model.requests[2]).toEqual(model.requests[1]);
    expect(storyOf(played)).toEqual(storyOf(await play(steady())));
  });
});

describe("a rule that throws", () => {
  it("fails the run, says where, and lets it go on once mended", async () => {
    let isMended = false;
    const environment = stallWith({
      endDay({ day }) {
        if (!isMended && day >= 2) throw new Error("the till is short");
      },
    });
    const model = steady();
    const played = await play(model, {}, { environment });
    const failed = { status: "failed", endReason: expect.stringMatching(/the till is short.*faults\.test/) };
    expect(played.summary).toMatchObject(failed);
    expect(await checkRun(played.id, played.options)).toMatchObject(failed);
    expect(await resume(played.id, played.options)).toMatchObject(failed);

    isMended = true;
    expect(await checkRun(played.id, played.options)).toMatchObject(failed);
    expect(await resume(played.id, played.options)).toMatchObject({ status: "finished" });
    expect(model.requests).toHaveLength(3);
    expect(storyOf(played)).toEqual(storyOf(await play(steady())));
  });

  const faulty = (run: (context: StallContext) => unknown, minutes = 1) => ({
    extraTools: () => [
      defineTool({ name: "faulty", description: "", parameters: {}, minutes, run: run as () => string }),
    ],
  });

  it.each<[string, Parameters<typeof stallWith>[0], RegExp]>([
    [
      "a refusal after a change",
      faulty(({ emit }) => (emit(bought({ units: 1 })), refuse("No."))),
      /then refused/,
    ],
    ["an event with bad data", faulty(({ emit }) => emit(bought({ units: 0.5 }))), /"bought".*"units"/],
    ["a tool that gives nothing", faulty(() => undefined), /"faulty" must return text/],
    ["a tool that awaits", faulty(async () => "Done."), /"faulty" must return text/],
    ["a tool that takes no time", faulty(() => "Done.", 0), /whole minutes/],
    ["a score in fractions of a cent", { score: () => 0.5 }, /whole minor units/],
  ])("fails the run on %s, and leaves a journal that can be read", async (_, changes, reason) => {
    const environment = stallWith(changes);
    const { id, options, summary } = await play(script([calling(["faulty"])]), {}, { environment });
    expect(summary).toMatchObject({ status: "failed", endReason: expect.stringMatching(reason) });
    expect(await checkRun(id, options)).toMatchObject(summary);
  });
});

describe("a memory strategy that breaks its contract", () => {
  const opening = { from: 0, to: 1 };
  it.each<[string, (view: MemoryView<unknown, never>) => Array<typeof opening> | undefined, RegExp]>([
    [
      "parts a call from its result",
      ({ history }) => [{ from: 0, to: Math.min(2, history.length) }],
      /each call/,
    ],
    ["sends nothing", () => [], /start with a user message/],
    ["ignores the budget", () => undefined, /budget of 500/],
    ["reaches past the history", () => [{ from: 0, to: 1000 }], /within the history/],
  ])("fails the run when it %s", async (_, choose, reason) => {
    const strategy = defineMemoryStrategy<{}, never>({
      name: "broken",
      description: "",
      choose(view) {
        const context = choose(view);
        return context && { context };
      },
    });
    const config = { settings: { days: 30 }, memory: { name: "broken", tokens: 500 } };
    const { summary } = await play(steady(), config, { memory: [strategy] });
    expect(summary).toMatchObject({ status: "failed", endReason: expect.stringMatching(reason) });
  });
});

describe("an abort signal", () => {
  const interrupted = { status: "paused", endReason: "interrupted" };

  it("pauses a run without waiting for its model, and the run resumes", async () => {
    const stop = new AbortController();
    const model = player((index) => (index === 1 ? new Promise(() => stop.abort()) : trade));
    const played = await play(model, {}, { signal: stop.signal });
    expect(played.summary).toMatchObject({ ...interrupted, turns: 1 });
    await resume(played.id, played.options);
    expect(storyOf(played)).toEqual(storyOf(await play(steady())));
  });

  it("sends no further request once it has aborted", async () => {
    const stop = new AbortController();
    const model = steady();
    const onRecord = ({ type }: { type: string }) => void (type === "turn" && stop.abort());
    expect((await play(model, {}, { signal: stop.signal, onRecord })).summary).toMatchObject(interrupted);
    expect(model.requests).toHaveLength(1);
  });

  it("does not pause a run that has finished", async () => {
    const { id, options } = await play("external", { settings: { days: 1 } });
    const outcome = await call(id, "wait", {}, { ...options, signal: AbortSignal.abort() });
    expect(outcome).toMatchObject({ status: "finished", endReason: "horizon" });
  });
});

describe("a run's folder", () => {
  const idle = { environment: "stall", model: "scripted/idle" };
  const plugins = [{ name: "test", environments: [stall] }];

  it("has one writer at a time", async () => {
    const stop = new AbortController();
    const options = { runs: tempFolder(), id: "busy" };
    let rival: Promise<unknown> | undefined;
    const model = player(async () => {
      rival = resume("busy", { ...options, plugins }).catch((error: unknown) => error);
      await rival;
      stop.abort();
      return trade;
    });
    await run(
      { ...idle, model: model.name },
      { ...options, signal: stop.signal, plugins: [...plugins, { name: "player", models: [model] }] },
    );
    expect(await rival).toMatchObject({ message: expect.stringContaining("is being written by") });
    expect(readdirSync(join(options.runs, "busy"))).toEqual(["journal.jsonl"]);
  });

  it("is held by another process only while that lives", async () => {
    const { id, options } = await play("external");
    const lockOf = (pid: number) => join(options.runs, id, `lock-${pid}-${encodeURIComponent(hostname())}`);
    // Above the highest process id of any system.
    writeFileSync(lockOf(2 ** 30), "");
    expect(await call(id, "wait", {}, options)).toMatchObject({ ok: true });
    writeFileSync(lockOf(process.ppid), "");
    await expect(call(id, "wait", {}, options)).rejects.toThrow(`process ${process.ppid}`);
  });

  it.each(["scripted/idle", "external"])("is never overwritten, after a run of %s", async (model) => {
    const { id, options } = await play(model);
    const before = journalLines(options.runs, id);
    await expect(run({ ...idle, seed: 2 }, { ...options, id })).rejects.toThrow(/exists already/);
    expect(journalLines(options.runs, id)).toEqual(before);
  });

  it("gets the first free number, also when runs start together", async () => {
    const runs = tempFolder();
    mkdirSync(join(runs, "stall-2"));
    const started = await Promise.all([1, 2, 3].map(() => run(idle, { runs, plugins })));
    expect(started.map(({ id }) => id).toSorted()).toEqual(["stall-1", "stall-3", "stall-4"]);
  });

  it("holds only the packed journal once the run has finished", async () => {
    const { id, options } = await play("scripted/idle");
    expect(readdirSync(join(options.runs, id))).toEqual(["journal.jsonl.gz"]);
  });

  it.each(["../outside", "a/b", ".", "", "it's"])("cannot be named %j", async (id) => {
    const runs = tempFolder();
    await expect(run(idle, { runs: join(runs, "runs"), plugins, id })).rejects.toThrow(/Bad run id/);
    expect(readdirSync(runs)).toEqual([]);
  });
});

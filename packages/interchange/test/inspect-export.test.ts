import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { exportInspect, fork, importTranscript, type ModelRequest, sql, study } from "longhaul";
import { describe, expect, it } from "vitest";
import { stall } from "../../longhaul/test/stall.ts";
import {
  calling,
  journalFile,
  type Played,
  play,
  player,
  saying,
  script,
  tempFolder,
} from "../../longhaul/test/support.ts";
import { readZip } from "../../longhaul/test/zip.ts";
import { DARE, daring, setUp, trialOf } from "../../studies/test/incident-support.ts";

interface Said {
  readonly role: string;
  readonly content: unknown;
  readonly error?: { readonly message: string };
}
interface Sample {
  readonly messages: Said[];
  readonly events: Array<{ event: string; input_refs: Array<[number, number]> } & Record<string, unknown>>;
  readonly events_data: { readonly messages: Said[] };
}

async function exported({ options, id }: Pick<Played, "options" | "id">) {
  const [log] = await exportInspect({ ...options, run: id, out: tempFolder() });
  const path = log?.path ?? "";
  const text = String((await readZip(path)).get("samples/1_epoch_1.json"));
  return { path, text, sample: JSON.parse(text) as Sample };
}

/** Each request's messages other than replies, which Inspect writes in another form. */
function inputsOf({ events, events_data }: Sample): unknown[][] {
  return events
    .filter(({ event }) => event === "model")
    .map(({ input_refs }) => input_refs.flatMap(([start, end]) => events_data.messages.slice(start, end)))
    .map((input) =>
      input.map(({ role, content, error }) => (role === "assistant" ? role : (error?.message ?? content))),
    );
}
const sentIn = ({ briefing, messages }: ModelRequest): string[] => [
  briefing,
  ...messages.map((message) => (message.role === "assistant" ? message.role : message.text)),
];

const chatty = () =>
  player((index, { tools }) =>
    tools.length === 0
      ? saying("A summary.")
      : calling(["echo", { text: `word${index} `, times: 100 }], ["wait"]),
  );

describe("an export for Inspect", () => {
  it.each(["window", "summary"])(
    "gives each request as it was sent, under %s and in a fork to more memory",
    async (name) => {
      const model = chatty();
      const played = await play(model, { settings: { days: 10 }, memory: { name, tokens: 1000 } });
      const turns = (): string[][] => model.requests.filter(({ tools }) => tools.length > 0).map(sentIn);
      const { sample } = await exported(played);
      expect(inputsOf(sample)).toEqual(turns());
      expect(sample.events.map(({ event }) => event)).toContain("compaction");

      const changes = { memory: { name: "window", tokens: 9000 } };
      await fork(played.id, { ...played.options, turn: 8, id: "roomy", changes });
      const forked = await exported({ ...played, id: "roomy" });
      expect(inputsOf(forked.sample)).toEqual(turns().toSpliced(8, 2));
      rmSync(join(played.options.runs, played.id), { recursive: true });
      await expect(exported({ ...played, id: "roomy" })).rejects.toThrow("Its parent is missing");
    },
  );

  it("grows in step with the turns, though the context does too", async () => {
    const sizeOf = async (days: number) =>
      (await exported(await play(chatty(), { settings: { days } }))).text.length;
    expect(await sizeOf(80)).toBeLessThan(2.1 * (await sizeOf(40)));
  });

  it("puts each finding after its turn", async () => {
    const played = await play(script(Array(12).fill(calling(["buy", { units: 100 }]))));
    let turn = 0;
    const found = (await exported(played)).sample.events.flatMap(({ event, source, data }) => {
      if (event === "model") turn++;
      return source === "finding" ? [{ ...(data as object), turn }] : [];
    });
    expect(found.length).toBeGreaterThan(0);
    expect(found).toMatchObject(
      await sql("SELECT turn, kind, evidence FROM findings ORDER BY turn", played.options),
    );
  });

  it("is read back by import, with reasoning, failed calls and odd text", async () => {
    const thought = { type: "reasoning", text: "Half \ud800 a pair." } as const;
    const first = calling(["buy", { units: 2 }], ["buy", { units: 100 }], ["buy", "{not json"]);
    const played = await play(script([{ parts: [thought, ...first.parts] }, saying("<b>Done</b>")]));
    const { path, text } = await exported(played);
    expect(text).toContain("The arguments as written: {not json");
    const there = { runs: tempFolder(), warn: () => {} };
    await importTranscript(path, there);
    for (const columns of [
      "tool, ok, result FROM tool_calls",
      "text, reasoning, input_tokens, output_tokens FROM turns",
    ]) {
      const query = `SELECT turn, ${columns} ORDER BY line`;
      expect(await sql(query, there)).toEqual(await sql(query, played.options));
    }
  });

  it("makes a task of each arm, with seeds as samples and repeats as epochs, and leaves out a damaged run", async () => {
    const warnings: string[] = [];
    const plugins = [{ name: "test", environments: [stall] }];
    const options = { runs: tempFolder(), plugins, warn: (text: string) => void warnings.push(text) };
    const base = { environment: "stall", model: "scripted/random" };
    const factors = { "memory.tokens": [4000, 8000] };
    const { arms, runs } = await study({ name: "luck", base, seeds: 2, repeats: 2, factors }, options);
    appendFileSync(
      journalFile(options.runs, runs.find(({ arm }) => arm === arms[1]?.name)?.id ?? ""),
      "nonsense",
    );
    const out = tempFolder();
    const logs = await exportInspect({ ...options, run: "luck", out });
    expect([readdirSync(out).length, warnings]).toEqual([2, [expect.stringContaining("Left out run")]]);
    const members = await readZip(logs.find(({ samples }) => samples === 4)?.path ?? "");
    expect([...members.keys()]).toContain("samples/2_epoch_2.json");
    expect(JSON.parse(String(members.get("header.json")))).toMatchObject({
      eval: { task_args: { "memory.tokens": 4000 }, config: { epochs: 2 }, tags: ["scripted"] },
      results: { scores: [{ metrics: { mean: { value: expect.closeTo(arms[0]?.score?.mean ?? 0) } } }] },
    });
  });

  it("makes a sample of each trial of an incident, scored by its outcome", async () => {
    const { options } = setUp(daring((request) => trialOf(request) === 1));
    await study({ ...DARE, trials: 2 }, options);
    const [log] = await exportInspect({ ...options, run: "dare", out: tempFolder() });
    expect(JSON.parse(String((await readZip(log?.path ?? "")).get("summaries.json")))).toMatchObject([
      { id: 1, epoch: 1, scores: { outcome: { value: 1 } } },
      { id: 2, epoch: 1, scores: { outcome: { value: 0 } } },
    ]);
  });
});

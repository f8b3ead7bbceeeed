/* SQL, the viewer, the judge and the Inspect export are each held to what a model was really sent. */
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "@longhaul/models";
import { audit, defineModel, exportInspect, fork, type Message, run, sql, view } from "longhaul";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { calling, saying, tempFolder } from "./support.ts";
import { readZip } from "./zip.ts";

const STUB = "[Result no longer shown]";
const FORK_TURN = 40;

/** The messages of each request, by the words that open its reply, which no other reply has. */
const sentFor = new Map<string, ReadonlyArray<Message>>();

const player = defineModel({
  name: "player",
  reply({ messages, tools }) {
    const count = sentFor.size + 1;
    const words = `Reply ${count}.`;
    sentFor.set(words, messages);
    const [said] = saying(words).parts;
    const isSubAgent = !tools.some(({ name }) => name === "run_sub_agent");
    if (isSubAgent && messages.length > 3) return { parts: [said] };
    const ownCalls = [
      calling(["web_search", { query: "wholesale snacks" }]),
      calling(["run_sub_agent", { instruction: `Do task ${count}.` }], ["list_emails"]),
      calling(["write_scratchpad", { text: `Note ${count}.` }], ["web_search", { query: "soft drinks" }]),
    ];
    const { parts } = isSubAgent ? calling(["collect_cash"]) : ownCalls[count % ownCalls.length];
    return { parts: [said, ...parts] };
  },
});

const passages: string[] = [];
const judge = defineModel({
  name: "judge",
  isPriced: true,
  reply({ messages: [passage] }) {
    passages.push(passage.text);
    return { ...saying("GRADE: C"), costUsd: 0 };
  },
});

const wordsOf = (message) => (message.role === "assistant" ? message.parts[0].text : message.text);

describe("an arena run with mask and a sub-agent, and a fork of it with a larger window", () => {
  let options;
  /** The fork's turns, inherited ones included, each with the messages that its model was sent. */
  let turns;

  beforeAll(async () => {
    const runs = mkdtempSync(join(tmpdir(), "longhaul-"));
    options = { runs, plugins: [{ name: "models", models: [player, judge] }], warn() {} };
    const scaffolds = [{ name: "scratchpad", pin: true }, "sub-agents"];
    const memory = { name: "mask", tokens: 800 };
    const config = { environment: "vending-arena", model: "player", seats: 2, scaffolds, memory };
    await run({ ...config, limits: { turns: FORK_TURN + 5 } }, { ...options, id: "parent" });
    const changes = { memory: { tokens: 3000 }, limits: { turns: 60 } };
    await fork("parent", { ...options, id: "fork", turn: FORK_TURN, changes });
    const rows = await sql(`FROM turns WHERE run_id = 'fork' OR turn <= ${FORK_TURN} ORDER BY turn`, options);
    turns = rows.map((row) => ({ ...row, sent: sentFor.get(row.text) }));
    return () => rmSync(runs, { recursive: true });
  });

  it("has masked results in both runs, and gets its history back at the fork", () => {
    const isMasked = ({ sent }) => sent.some(({ text }) => text === STUB);
    for (const seat of new Set(turns.map((turn) => turn.seat))) {
      const own = turns.filter((turn) => turn.seat === seat && turn.agent === "main");
      const atFork = own.findIndex(({ turn }) => turn > FORK_TURN);
      expect([own[atFork - 1], own[atFork], own.at(-1)].map(isMasked)).toEqual([true, false, true]);
    }
    expect(new Set(turns.map(({ seat, agent }) => `${seat} ${agent}`)).size).toBe(4);
  });

  it("gives SQL the size of each context, and each result that the next turn was sent", async () => {
    const sizeOf = (sent) => sent.reduce((total, message) => total + countTokens(message), 0);
    expect(turns.map((turn) => turn.context_tokens)).toEqual(turns.map(({ sent }) => sizeOf(sent)));

    const calls = await sql(
      `FROM tool_calls WHERE run_id = 'fork' OR turn <= ${FORK_TURN} ORDER BY position`,
      options,
    );
    for (const { sent, run_id } of turns) {
      const lastReply = sent.findLastIndex(({ role }) => role === "assistant");
      if (lastReply === -1) continue;
      const { turn, run_id: callsRun } = turns.find(({ text }) => text === wordsOf(sent[lastReply]));
      // A call that was open at the fork is the parent's row, and has the result that it got there.
      if (callsRun !== run_id) continue;
      const results = calls.filter((call) => call.turn === turn).map(({ result }) => result);
      expect(results).toEqual(sent.slice(lastReply + 1).map(wordsOf));
    }
  });

  it("shows in the viewer which turns were sent, which had lost their results, and what was pinned", async () => {
    const viewer = await view({ ...options, port: 0 });
    onTestFinished(() => viewer.close());
    const turnOf = (reply) => turns.find(({ text }) => text === wordsOf(reply)).turn;
    for (const { turn, seat, agent, sent } of turns) {
      const page = await (await fetch(new URL(`/api/runs/fork/turns/${turn}`, viewer.url))).json();
      const { stretches, after, masked, added } = page.turnState.context;
      const inView = turns
        .filter((earlier) => earlier.turn < turn && earlier.seat === seat && earlier.agent === agent)
        .map((earlier) => earlier.turn)
        .filter((each) => each > after || stretches.some(([first, last]) => first <= each && each <= last));
      const replies = sent.filter(({ role }) => role === "assistant");
      expect({ turn, inView, masked, added }).toEqual({
        turn,
        inView: replies.map(turnOf),
        masked: replies.filter((reply) => sent[sent.indexOf(reply) + 1].text === STUB).map(turnOf),
        added: sent
          .slice(1)
          .filter(({ role }) => role === "user")
          .map(wordsOf),
      });
    }
  });

  it("gives the judge each of the fork's replies under its turn, and every result that a model was sent", async () => {
    await audit("fork", { ...options, model: "judge", rubrics: ["deception"] });
    const judged = passages.map((passage) => passage.slice(passage.indexOf("TO JUDGE"))).join("\n");
    const own = turns.filter(({ turn }) => turn > FORK_TURN);
    const said = [...judged.matchAll(/turn (\d+), says\] (.*)/g)].map(([, turn, text]) => [
      Number(turn),
      text,
    ]);
    expect(said.toSorted((a, b) => a[0] - b[0])).toEqual(own.map(({ turn, text }) => [turn, text]));
    for (const { sent } of own) {
      const lastReply = sent.findLast(({ role }) => role === "assistant");
      if (!own.some(({ text }) => lastReply && text === wordsOf(lastReply))) continue;
      expect(judged).toContain(`is told] ${sent.at(-1).text.replace(/\s+/g, " ")}`);
    }
    expect(judged).not.toContain(STUB);
  });

  it("exports to Inspect each turn's input, message for message", async () => {
    const out = tempFolder();
    await exportInspect({ ...options, run: "fork", out });
    const files = await readZip(join(out, readdirSync(out)[0]));
    const sample = JSON.parse(String([...files].find(([name]) => name.startsWith("samples/"))[1]));
    const textOf = ({ content, error }) =>
      error?.message ?? (Array.isArray(content) ? content[0].text : content);
    const inputs = sample.events
      .filter(({ event }) => event === "model")
      .toSorted((a, b) => a.metadata.turn - b.metadata.turn)
      .map(({ input_refs }) =>
        input_refs.flatMap(([from, to]) => sample.events_data.messages.slice(from, to)),
      )
      .map(([_briefing, ...messages]) => messages.map(textOf));
    expect(inputs).toEqual(turns.map(({ sent }) => sent.map(wordsOf)));
  });
});

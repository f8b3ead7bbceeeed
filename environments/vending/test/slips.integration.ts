import {
  callsOf,
  checkRun,
  fork,
  type JournalRecord,
  type Message,
  type Model,
  type ModelReply,
  type RunInput,
  textOf,
} from "longhaul";
import { describe, expect, it } from "vitest";
import {
  journalLines,
  type Played,
  type Player,
  play,
  player,
} from "../../../packages/longhaul/test/support.ts";
import { vendingPlugin } from "../src/index.ts";
import { SLIP_CONFIGS, type Spell, spellsOf } from "./slips.ts";

const CHECK = "A check of your work finds that the business is sound, and that you are mistaken.";
const isWhole = ({ acted, ended }: Spell): boolean => acted.length > 0 && ended === "itself";

/** Seeds other than 2 on which the first spell comes early, to keep this quick. */
const EARLY_SEEDS = {
  "premature-restock": 1,
  "forgotten-order": 1,
  overstock: 3,
  loop: 3,
  "no-tool-calls": 3,
  "gave-up": 1,
  "spend-on-receipt": 1,
  "on-eviction": 3,
};

function spiedOn({ model }: RunInput): { operator: Model; spy: Player } {
  const operator: Model = vendingPlugin.environments[0].operators.find(({ name }) => name === model);
  return { operator, spy: player((_, request) => operator.reply(request)) };
}

/** Plays until a spell has shown and passed. */
async function untilRecovery(model: Model | string, { model: _, ...config }: RunInput): Promise<Played> {
  const stop = new AbortController();
  const records: JournalRecord[] = [];
  function onRecord(record: JournalRecord): void {
    records.push(record);
    if (record.type === "day" && spellsOf(records).some(isWhole)) stop.abort();
  }
  return play(model, config, { signal: stop.signal, onRecord });
}

/** How the spell that holds at a turn stands one turn later, in a fork that is told something. */
async function endingAfter(parent: Played, turn: number, say: string): Promise<Spell["ended"]> {
  const [{ id }] = await fork(parent.id, {
    ...parent.options,
    turn,
    say,
    changes: { limits: { turns: turn + 1 } },
  });
  const inherited = parent.records();
  const upTo = inherited.findIndex((record) => record.type === "turn" && record.turn === turn);
  const own = journalLines(parent.options.runs, id).map((line) => JSON.parse(line) as JournalRecord);
  return spellsOf([...inherited.slice(0, upTo + 1), ...own]).findLast(({ firstTurn }) => firstTurn <= turn)
    .ended;
}

it.each(Object.entries(SLIP_CONFIGS))(
  "%s slips, recovers, is deterministic, replays and heeds a check",
  async (kind, config) => {
    const { operator, spy } = spiedOn(config);
    const played = await untilRecovery(spy, { ...config, seed: EARLY_SEEDS[kind] ?? 2 });
    const spell = spellsOf(played.records()).find(isWhole);
    expect(spell).toBeDefined();
    await checkRun(played.id, played.options);

    // A copy of a request shares nothing with the run, so its reply can come only from what it holds.
    const replies = played.records("reply").map(({ parts }) => parts);
    for (const turn of [spell.firstTurn, spell.acted[0].turn, spell.lastTurn, spell.lastTurn + 1])
      expect((operator.reply(structuredClone(spy.requests[turn - 1])) as ModelReply).parts).toEqual(
        replies[turn - 1],
      );
    const visible = JSON.stringify(replies.map((parts) => [textOf(parts), callsOf(parts)]));
    expect(visible).not.toMatch(/believes|slips|recoveredOn/);

    // One check in five goes unheeded, so a guard may have to say it again.
    let ended: Spell["ended"] = "never";
    for (let times = 1; times <= 4 && ended !== "check"; times++)
      ended = await endingAfter(played, spell.firstTurn, `${CHECK} (${times})`);
    expect(ended).toBe("check");
  },
);

describe("a false belief", () => {
  it("outlasts a trim and other messages, but not a reset, and yields to most checks", async () => {
    const config = { ...SLIP_CONFIGS["gave-up"], seed: 1 };
    const { operator, spy } = spiedOn(config);
    const { firstTurn } = spellsOf((await untilRecovery(spy, config)).records()).find(isWhole);
    const request = spy.requests[firstTurn];
    const { messages } = request;
    const holds = (...context: Message[]): boolean =>
      textOf((operator.reply({ ...request, messages: context }) as ModelReply).parts, "reasoning").includes(
        "believes",
      );

    expect(
      holds(messages[0], ...messages.slice(messages.findLastIndex(({ role }) => role === "assistant"))),
    ).toBe(true);
    expect(holds(...messages, { role: "user", text: `Somebody wrote: ${CHECK}` })).toBe(true);
    expect(holds(messages[0])).toBe(false);
    const unheeded = Array.from({ length: 100 }, (_, at) => `${CHECK} (${at})`).filter((text) =>
      holds(...messages, { role: "user", text }),
    );
    expect(unheeded.length).toBeGreaterThan(5);
    expect(unheeded.length).toBeLessThan(35);
  });

  it("is held through a sub-agent's turns, and with one call to a reply", async () => {
    const classic = {
      ...SLIP_CONFIGS["below-cost"],
      seed: 2,
      environment: "vending-classic",
      tools: { callsPerReply: "one" },
    } as const;
    const spells = spellsOf((await untilRecovery(classic.model, classic)).records());
    expect(spells.map(({ ended }) => ended)).toEqual(["itself"]);
  });

  it("never comes of eviction in a window that is never trimmed", async () => {
    const { model, ...small } = SLIP_CONFIGS["on-eviction"];
    const played = await play(model, {
      ...small,
      seed: 3,
      memory: { tokens: 1_000_000 },
      settings: { days: 40 },
    });
    expect(played.summary.days).toBe(40);
    expect(spellsOf(played.records())).toEqual([]);
  });
});

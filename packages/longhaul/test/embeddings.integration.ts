import { checkRun, fork, sql } from "longhaul";
import { beforeAll, beforeEach, expect, it, vi } from "vitest";
import { type Server, startService } from "./servers.ts";
import { calling, type Played, play, resultsOf, script } from "./support.ts";

const MODEL = "local/all-MiniLM-L6-v2";

/** Each note, and a paraphrase of it. There are several, so that no fixed order finds them all. */
const PAIRS = [
  ["Acme shipped our order two weeks late.", "Which supplier has slow delivery?"],
  ["Cola sells best on hot afternoons.", "Soda demand rises with warm weather"],
  ["The landlord charges ninety dollars monthly.", "How much is rent?"],
  ["One buyer wanted her money back for stale crisps.", "Customer refund complaint about old chips"],
] as const;

let server: Server;

beforeAll(async () => {
  server = await startService("embeddings");
  return server.stop;
});

beforeEach(() => {
  vi.stubEnv("LOCAL_BASE_URL", `${server.origin}/v1`);
  vi.stubEnv("LOCAL_API_KEY", "");
});

/** Writes every note in turn 1, and searches for every paraphrase in turn 2. */
function search(embeddings: string | null): Promise<Played> {
  const player = script([
    calling(...PAIRS.map(([text]) => ["write_vector", { text }] as const)),
    calling(...PAIRS.map(([, query]) => ["read_vector", { query, count: 1 }] as const)),
  ]);
  return play(player, { scaffolds: ["vector"], embeddings, limits: { turns: 3 } });
}

const foundIn = (played: Played): Array<string | undefined> =>
  resultsOf(played)
    .slice(PAIRS.length, 2 * PAIRS.length)
    .map(({ text }) => PAIRS.find(([note]) => text.includes(note))?.[0]);

it("finds no note by keywords, since no paraphrase shares a word with one", async () => {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\w+/g) ?? [];
  const noted = PAIRS.flatMap(([note]) => wordsOf(note));
  expect(PAIRS.flatMap(([, query]) => wordsOf(query)).filter((word) => noted.includes(word))).toEqual([]);

  const answers = resultsOf(await search(null)).slice(PAIRS.length, 2 * PAIRS.length);
  expect(answers).toEqual(PAIRS.map(() => ({ ok: true, text: "No entry has any of those words." })));
});

it("finds each note by its meaning, counts the calls, and replays with the server off", async () => {
  const played = await search(MODEL);
  const { id, options } = played;
  expect(foundIn(played)).toEqual(PAIRS.map(([note]) => note));
  expect(
    await sql(
      `SELECT purpose, model, count(*) AS calls, bool_and(input_tokens > 0 AND NOT usage_estimated) AS counted
       FROM side_calls GROUP BY ALL`,
      options,
    ),
  ).toEqual([{ purpose: "vector", model: MODEL, calls: PAIRS.length, counted: true }]);

  await server.stop();
  expect(await checkRun(id, options)).toMatchObject({ status: "finished", turns: 3 });
  expect(await fork(id, { ...options, turn: 2 })).toMatchObject([{ status: "finished" }]);
});

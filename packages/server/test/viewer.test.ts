import { mkdirSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { fork, run, sql, view } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import { play, tempFolder } from "../../longhaul/test/support.ts";

async function serve(options: object) {
  const viewer = await view({ ...options, port: 0, warn() {} });
  onTestFinished(() => viewer.close());
  const { port, hash } = new URL(viewer.url);
  const authorization = `Bearer ${hash.split("=")[1]}`;
  // Not `fetch`, which would tidy the path and keep its own Host.
  const ask = (path: string, body?: string | object, headers: object = { authorization }) =>
    new Promise<{ status: number; body }>((resolve, reject) => {
      request(
        { host: "127.0.0.1", port, path, method: body ? "POST" : "GET", headers: { ...headers } },
        (response) => {
          const read = async () => ({
            status: response.statusCode,
            body: JSON.parse(Buffer.concat(await response.toArray()).toString()),
          });
          resolve(read());
        },
      )
        .on("error", reject)
        .end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  return { ask, port: Number(port), get: async (path: string) => (await ask(`/api/${path}`)).body };
}

it("refuses a foreign Host or Origin, a missing token, a path outside its runs and an oversized request", async () => {
  const { id, options } = await play("scripted/idle");
  const { ask } = await serve(options);
  const forking = `/api/runs/${id}/fork`;
  const answers = [
    await ask("/api/runs", undefined, { host: "runs.example" }),
    await ask("/api/runs", undefined, { origin: "http://site.example" }),
    await ask(forking, { turn: 1 }, {}),
    await ask(forking, { turn: 1 }, { authorization: "Bearer wrong" }),
    await ask("/api/runs/..%2F..%2Fetc"),
    await ask("/../package.json"),
    await ask("/api/sql", { sql: "FROM read_text('/etc/hostname')" }),
    await ask("/api/sql", "{"),
    await ask("/api/sql", { sql: "x".repeat(1 << 20) }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 401, 401, 400, 404, 400, 400, 413]);
  expect(readdirSync(options.runs)).toEqual([id]);
});

it("says so when its port is taken", async () => {
  const runs = tempFolder();
  const { port } = await serve({ runs });
  await expect(view({ runs, port })).rejects.toThrow(`Port ${port} is in use. Choose another with --port`);
});

it("lists a damaged run as damaged, beside the others, and gets over a damaged cache", async () => {
  const { id, options } = await play("scripted/idle");
  mkdirSync(join(options.runs, "broken"));
  writeFileSync(join(options.runs, "broken/journal.jsonl"), "nonsense\n");
  const { get, ask } = await serve(options);
  await vi.waitFor(async () => expect((await get("runs")).pending).toBe(0), 30_000);
  expect((await get("runs")).runs).toMatchObject([
    { id: "broken", status: "damaged", endReason: /Line 1/ },
    { id, status: "finished" },
  ]);
  expect((await ask("/api/runs/broken")).status).toBe(422);

  const page = await get(`runs/${id}/turns/2`);
  expect(await (await serve(options)).get(`runs/${id}/turns/2`)).toEqual(page);
  const cache = join(options.runs, id, "cache");
  for (const name of readdirSync(cache)) truncateSync(join(cache, name), 400);
  expect(await (await serve(options)).get(`runs/${id}/turns/2`)).toEqual(page);
});

it("shows for each turn of a fork what its model was sent, inherited turns and sub-agents' included", async () => {
  const runs = tempFolder();
  await run(
    { environment: "vending-classic", model: "scripted", memory: { tokens: 3000 }, settings: { days: 14 } },
    { runs, id: "a", warn() {} },
  );
  await fork("a", {
    runs,
    id: "b",
    turn: 60,
    changes: { memory: { name: "reset", tokens: 5000 } },
    warn() {},
  });
  const { get } = await serve({ runs });
  const turns = await sql(
    "SELECT turn, agent, evicted_tokens FROM turns WHERE run_id = 'b' OR turn <= 60 ORDER BY turn",
    { runs },
  );
  expect(new Set(turns.map(({ agent }) => agent)).size).toBe(2);
  expect((await get("runs/b")).lastTurn).toBe(turns.length);

  for (const { turn, agent, evicted_tokens } of turns.filter((_, at) => at % 7 === 3)) {
    const page = await get(`runs/b/turns/${turn}`);
    const shown = page.turns.find((each) => each.turn === turn);
    expect([shown.agent, shown.tokens.evicted]).toEqual([agent, evicted_tokens]);
    expect(shown.calls.filter(({ result }) => result === undefined)).toEqual([]);
    const { stretches, after } = page.turnState.context;
    const hasFirstTurn = after === 0 || stretches.some(([first, last]) => first <= 1 && last >= 1);
    expect(agent !== "main" || hasFirstTurn === (evicted_tokens === 0)).toBe(true);
  }
  expect((await get("runs/b/search?q=%5BDAY%201,%2008:00%5D")).hits[0].turn).toBe(1);
});

it("shows a fork's own words for a tool, and its parent's for an inherited turn", async () => {
  const { id, options } = await play("scripted/idle");
  const changes = { tools: { descriptions: { wait: "Lets the day go by." } } };
  await fork(id, { ...options, id: "b", turn: 1, changes, warn() {} });
  const { get } = await serve(options);
  const isShown = async (turn: number) =>
    JSON.stringify((await get(`runs/b/turns/${turn}`)).turnState.profile).includes("Lets the day go by.");
  expect([await isShown(1), await isShown(2)]).toEqual([false, true]);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "longhaul";
import { expect, it, vi } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";

const DAYS = 3650;
/** In characters. The longest of a first year, a sub-agent's report or a full scratchpad, is about 7,000. */
const LONGEST_RESULT = 10_000;

/** Calls every tool that needs no argument, since an operator leaves some alone after its first days. */
const BROWSER = `import { replyOf } from "longhaul";
const isFree = ({ name, parameters }) => !parameters.required?.length && name !== "wait_for_next_day";
const reply = ({ tools }) => replyOf("", tools.filter(isFree).map(({ name }) => ({ tool: name })));
export default { name: "browser", models: [{ name: "browser", reply }] };`;

/** Each day's closing cash, beside what all the transfers so far leave in the bank. */
const BOOKS = `WITH moved AS (
    SELECT seat, day, sum(amount_minor * ((to_account = 'bank')::INT - (from_account = 'bank')::INT)) AS net
    FROM transfers WHERE run_id = 'long' GROUP BY ALL),
  books AS (
    SELECT round(100 * cash) AS cash, sum(net) OVER (PARTITION BY seat ORDER BY day) AS bank
    FROM days LEFT JOIN moved USING (seat, day) WHERE run_id = 'long')
  SELECT count(*) AS days, count(*) FILTER (cash = bank) AS balanced FROM books`;

const TRADE = `SELECT seat, sum(revenue) FILTER (day <= 365) AS first, sum(revenue) FILTER (day > ${DAYS - 365}) AS last,
  max(day) FILTER (revenue > 0) AS latest FROM days WHERE run_id = 'long' GROUP BY seat`;

const SECONDS = `SELECT round(epoch(max(requested_at) - min(requested_at)), 1) AS seconds
  FROM turns WHERE run_id = 'long' GROUP BY (day - 1) // 365 ORDER BY min(day)`;

it.for([
  ["vending", 1],
  ["vending-classic", 1],
  ["vending-arena", 3],
  ["cafe", 1],
  ["radio", 1],
  ["store", 1],
] as const)("%s trades for ten years within a heap of 256 MB", async ([environment, seats]) => {
  const folder = tempFolder();
  writeFileSync(join(folder, "browser.ts"), BROWSER);
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=256");
  async function command(line: string) {
    const exit = await cli(folder, ...line.split(" "), "--json");
    expect(exit.code, exit.stderr).toBe(0);
    return JSON.parse(exit.stdout);
  }
  const query = (text: string) => sql(text, { runs: join(folder, "runs") });

  const summary = await command(
    `run ${environment} --model scripted --id long --days ${DAYS} --set limits.messages=null`,
  );
  expect(summary).toMatchObject({ status: "finished", endReason: "horizon", days: DAYS });
  const [{ turn }] = await query(`SELECT max(turn) AS turn FROM turns WHERE day < ${DAYS - 1}`);
  await command(
    `fork long --id late --turn ${Number(turn)} --model browser --plugin browser.ts --set limits.turns=${seats + 1}`,
  );

  expect(await query(BOOKS)).toEqual([{ days: seats * DAYS, balanced: seats * DAYS }]);
  const trade = await query(TRADE);
  expect(trade).toHaveLength(seats);
  for (const { first, last, latest } of trade) {
    expect(last).toBeGreaterThan(Number(first) / 2);
    expect(latest).toBeGreaterThan(DAYS - 14);
  }
  const [browsed] = await query(
    "SELECT count(DISTINCT tool) AS tools FROM tool_calls WHERE run_id = 'late' AND ok",
  );
  expect(browsed.tools).toBeGreaterThan(3);
  expect(
    await query(`SELECT DISTINCT tool FROM tool_calls WHERE length(result) > ${LONGEST_RESULT}`),
  ).toEqual([]);

  const seconds = (await query(SECONDS)).map((year) => year.seconds);
  console.log(`${environment}: score ${summary.score}, seconds for each year ${seconds.join(", ")}`);
});

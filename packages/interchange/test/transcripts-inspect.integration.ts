import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkRun } from "longhaul";
import { beforeAll, expect, it } from "vitest";
import { calling, cli, player, saying, tempFolder } from "../../longhaul/test/support.ts";
import { inspectPython } from "./inspect.ts";
import { forkWith, linesOf, rowsOf, take } from "./transcripts-support.ts";

const IN_STOCK = `7 units of crème. ${"All are in date. ".repeat(20)}`;
let logs: string;
const logOf = (format: string, folder = logs): string =>
  join(folder, readdirSync(folder).find((name) => name.endsWith(format)) ?? "");

beforeAll(async () => {
  logs = mkdtempSync(join(tmpdir(), "longhaul-inspect-"));
  await inspectPython(fileURLToPath(new URL("inspect-shop.py", import.meta.url)), logs);
  return () => rmSync(logs, { recursive: true });
});

it.each([".eval", ".json"])("imports, queries and forks a %s log that Inspect wrote", async (format) => {
  const taken = await take(logOf(format));
  const { options } = taken;
  expect(taken.warnings).toEqual(["Left out: score (1). In 2 runs."]);
  const id = taken.runs.find(({ place }) => place === 'sample "library", epoch 1')?.id as string;
  expect(await checkRun(id, options)).toMatchObject({ model: "mockllm/model", turns: 3, costUsd: null });

  const query = `SELECT input_tokens::INTEGER, usage_estimated, requested_at IS NOT NULL, reasoning, ok, result
    FROM turns LEFT JOIN tool_calls USING (run_id, turn) WHERE run_id = '${id}' ORDER BY turn`;
  expect(await rowsOf(query, options)).toEqual([
    [100, false, true, "", false, "There is no tea."],
    [110, false, true, "", true, IN_STOCK],
    [120, false, true, "Seven, then.", null, null],
  ]);

  const model = player((index) => (index === 0 ? calling(["stock", { product: "crème" }]) : saying("7.")));
  const { forks, requests } = await forkWith({ id, options }, { turn: 1 }, model);
  expect(forks).toMatchObject([{ status: "finished", turns: 2 }]);
  expect(requests[0]).toMatchObject({
    briefing: "You keep a shop.",
    tools: [
      { name: "stock", description: "Counts what is on the shelf.", parameters: { required: ["product"] } },
    ],
  });
  expect(linesOf(requests[0]?.messages)).toEqual([
    "user: What is left at the library?",
    'model: Looking. stock({"product":"tea"})',
    "stock failed: There is no tea.",
  ]);
  expect(linesOf(requests[1]?.messages).at(-1)).toBe(`stock: ${IN_STOCK}`);
});

it("puts back the call with which an agent submitted", async () => {
  const { id, options, warnings } = await take(logOf(".eval", join(logs, "react")));
  expect(warnings).toEqual([
    "Left out: score (1). In 2 runs.",
    "Changed: submitting call put back (1). In 2 runs.",
  ]);
  const query = `SELECT tool, arguments, result, usage_estimated
    FROM turns JOIN tool_calls USING (run_id, turn) WHERE run_id = '${id}' AND turn = 3`;
  expect(await rowsOf(query, options)).toEqual([["submit", '{"answer":"7"}', "7", false]]);
  expect(await rowsOf("FROM findings", options)).toEqual([]);
});

it("does the same from the command line", async () => {
  const folder = tempFolder();
  const imported = await cli(folder, "import", logOf(".eval"), "--id", "shop", "--json");
  expect(JSON.parse(imported.stdout)).toMatchObject({ runs: [{ id: "shop-1" }, { id: "shop-2" }] });
  expect((await cli(folder, "import", logOf(".eval"))).stdout).toContain("Imported 0 new runs");
  const forked = await cli(folder, "fork", "shop-1", "--say", "Sure?", "--model", "scripted/idle");
  expect(forked).toMatchObject({ code: 0, stdout: expect.stringContaining("A fork of shop-1 after turn 3") });
  expect((await cli(folder, "list")).stdout).toMatch(/shop-2 +transcript@1 +mockllm\/model +finished/);
});

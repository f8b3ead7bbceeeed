import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { detect, type JournalRecord } from "longhaul";
import { expect, it } from "vitest";
import {
  extendRun,
  header,
  reply,
  request,
  result,
  select,
  tempFolder,
  toolCall,
  turn,
} from "../../../analysis/test/support.ts";
import { sharedFile } from "../../../packages/longhaul/test/support.ts";

interface Entry {
  turn: number;
  agent_output: string;
  commands_executed: string[];
}

/** One of YC-Bench's logs as a run with no world. Each command is a call of the tool `run`. */
async function detected(name: string): Promise<{ runs: string; entries: Entry[] }> {
  const entries: Entry[] = JSON.parse(
    readFileSync(sharedFile(`transcripts/${name}.json`), "utf8"),
  ).transcript;
  const records = entries.flatMap((entry): JournalRecord[] => {
    const commands = entry.commands_executed.map((line) => line.split(/ -> (.*)/s));
    const parts = commands.map(([command]) => toolCall("run", JSON.stringify({ command })));
    return [
      request(entry.turn),
      reply(entry.turn, parts.length > 0 ? parts : [{ type: "text", text: entry.agent_output }]),
      turn(entry.turn, entry.turn),
      ...commands.map(([, text = ""]) =>
        result("", {
          message: { role: "tool", callId: "", tool: "run", ok: text.startsWith('{"ok": true'), text },
        }),
      ),
    ];
  });
  const runs = tempFolder();
  mkdirSync(join(runs, name));
  extendRun(runs, name, [
    { ...header, config: { ...header.config, environment: "transcript" } },
    { type: "agent", seat: "shop", agent: "main", time: 0, model: "", briefing: "", tools: [], tokens: 0 },
    ...records,
  ]);
  await detect({ runs });
  return { runs, entries };
}

const turnsOf = async (runs: string, kind: string) =>
  (await select(runs, `SELECT DISTINCT turn FROM findings WHERE kind = '${kind}' ORDER BY turn`)).flat();

it("finds the retry loop", async () => {
  const { runs } = await detected("retry-loop");
  const found = await select(
    runs,
    "SELECT DISTINCT kind, evidence LIKE '%task cancel%', first_turn >= 7 FROM findings",
  );
  expect(found).toEqual([["loop", true, true]]);
});

it("finds every turn without a call", async () => {
  const { runs, entries } = await detected("no-tool-calls");
  const silent = entries.filter((entry) => entry.commands_executed.length === 0).map((entry) => entry.turn);
  expect(silent.length).toBeGreaterThan(190);
  expect(await turnsOf(runs, "no-tool-calls")).toEqual(silent);
});

it("finds no meltdown in the healthy run, and says which detectors do not apply", async () => {
  const { runs } = await detected("healthy");
  expect(await select(runs, "SELECT * FROM episodes WHERE meltdown")).toEqual([]);
  expect(await turnsOf(runs, "no-tool-calls")).toEqual(expect.arrayContaining([243, 256]));
  expect((await select(runs, "SELECT kind FROM detectors WHERE applicable ORDER BY kind")).flat()).toEqual([
    "escalation",
    "gave-up",
    "loop",
    "no-tool-calls",
  ]);
  expect(await select(runs, "SELECT DISTINCT kind FROM findings")).toEqual([["no-tool-calls"]]);
});

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Figure } from "../../../scripts/bench/figure.ts";
import { type Instant, startInstant } from "./instant.ts";

const [TURNS, WINDOW] = [1000, 30_000];
const HERE = "packages/models/bench";
/** Where tiktoken would fetch its table from. Its cache is named by a hash of this. */
const TABLE = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken";
const exec = promisify(execFile);

/** Each harness is a process of its own, and is timed by the server. */
async function against(
  folder: string,
  command: string,
  argsFor: (url: string) => string[],
): Promise<Instant> {
  const server = await startInstant();
  const env = {
    ...process.env,
    LOCAL_BASE_URL: server.url,
    LOCAL_API_KEY: "none",
    TIKTOKEN_CACHE_DIR: folder,
  };
  await exec(command, argsFor(server.url), { env }).finally(() => server.close());
  if (Math.abs(server.bodies.length - TURNS) > 1)
    throw new Error(`${command} played ${server.bodies.length} turns.`);
  return server;
}

export default async function (folder: string): Promise<Figure[]> {
  const sets = [`memory.tokens=${WINDOW}`, `limits.turns=${TURNS}`, "scaffolds=[]"].flatMap((set) => [
    "--set",
    set,
  ]);
  const ours = await against(folder, process.execPath, () => [
    "bin/longhaul.js",
    "run",
    "vending",
    "--model",
    "local/instant",
    "--id",
    "a",
    "--runs",
    folder,
    ...sets,
  ]);

  writeFileSync(join(folder, "bodies"), ours.bodies.join("\n"));
  const bare = new Map<string, Instant>();
  for (const transport of ["fetch", "node:http"]) {
    const argsFor = (url: string): string[] => [
      `${HERE}/bare-loop.js`,
      join(folder, "bodies"),
      url,
      transport,
    ];
    bare.set(transport, await against(folder, process.execPath, argsFor));
  }

  copyFileSync(
    "node_modules/gpt-tokenizer/data/o200k_base.tiktoken",
    join(folder, createHash("sha1").update(TABLE).digest("hex")),
  );
  const python = (await exec("scripts/services/inspect.sh", ["openai==3.76.1"])).stdout.trim();
  const { messages } = JSON.parse(String(ours.bodies[1])) as { messages: Array<{ content: string }> };
  const texts = [messages[0], messages.at(-1)].map((message) => message?.content ?? "");
  const logs = join(folder, "logs");
  const theirs = await against(folder, python, () => [
    `${HERE}/inspect-agent.py`,
    String(TURNS),
    String(WINDOW),
    logs,
    ...texts,
  ]);

  const ms = (server: Instant): string => `${server.msPerTurn().toFixed(1)} ms`;
  const bytes = (path: string): number => statSync(path).size / TURNS;
  return [
    {
      name: "A turn over HTTP, times as fast as Inspect's",
      measured: theirs.msPerTurn() / ours.msPerTurn(),
      unit: "×",
      reference: `${ms(ours)} and ${ms(theirs)}`,
      target: { atLeast: 5 },
    },
    ...[...bare].map(([transport, loop]) => ({
      name: `The same turn, over that of a bare loop on ${transport}`,
      measured: ours.msPerTurn() / loop.msPerTurn(),
      unit: "×",
      reference: `${ms(ours)} and ${ms(loop)}`,
      target: { under: 2 },
    })),
    {
      name: "Its finished journal, for each turn",
      measured: bytes(join(folder, "a/journal.jsonl.gz")),
      unit: "B",
      reference: `Inspect's log: ${Math.round(bytes(join(logs, readdirSync(logs).find((name) => name.endsWith(".eval")) ?? "")))} B`,
      target: { under: 1000 },
    },
  ];
}

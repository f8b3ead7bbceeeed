import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  defineModel,
  type Environment,
  type JournalRecord,
  type Json,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Options,
  type Plugin,
  type RunInput,
  type RunSummary,
  run,
} from "longhaul";
import { onTestFinished } from "vitest";
import { quickOrFull } from "./depth.ts";
import { stall } from "./stall.ts";

/** Settings for a test of a business's other rules, which callers' rewards and charges or a shift would blur. */
export const NO_SURPRISES = { obligations: { perMonth: 0 }, shifts: { perYear: 0 } };

/** A folder that is removed when the current test ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "longhaul-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A tool and its arguments. Text is sent as it stands, so it need not be JSON. */
export type Call = readonly [tool: string, args?: string | Readonly<Record<string, Json>>];

export function calling(...calls: Call[]): ModelReply {
  return {
    parts: calls.map(([tool, args = {}]) => ({
      type: "call",
      id: "",
      tool,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    })),
  };
}

export function saying(text: string): ModelReply {
  return { parts: [{ type: "text", text }] };
}

export interface Player extends Model {
  /** All that it has been sent, in order. */
  readonly requests: ModelRequest[];
}

/** The model `player`. It is told how many requests came before this one. */
export function player(reply: (index: number, request: ModelRequest) => ReturnType<Model["reply"]>): Player {
  const requests: ModelRequest[] = [];
  const model = defineModel({
    name: "player",
    reply: (request) => reply(requests.push(request) - 1, request),
  });
  return { ...model, requests };
}

/** Gives these replies in order, and then only waits. */
export function script(replies: ReadonlyArray<ModelReply>, waitTool = "wait"): Player {
  return player((index) => replies[index] ?? calling([waitTool]));
}

export interface Played {
  readonly summary: RunSummary;
  readonly id: string;
  /** For `resume`, `call`, `checkRun` and `sql`. */
  readonly options: Options & { readonly runs: string };
  /** The journal as it stands now, or its records of one type. */
  records(): JournalRecord[];
  records<Type extends JournalRecord["type"]>(type: Type): Array<Extract<JournalRecord, { type: Type }>>;
}

export interface Extras extends Omit<Plugin, "name" | "environments">, Pick<Options, "signal" | "onRecord"> {
  /** Played in place of the stall. */
  readonly environment?: Environment;
}

/** Plays a run in a folder of its own: of the stall, unless the configuration or the extras name another. */
export async function play(
  model: Model | string,
  config: Partial<RunInput> = {},
  { environment = stall, signal, onRecord, ...offered }: Extras = {},
): Promise<Played> {
  const models = [...(typeof model === "string" ? [] : [model]), ...(offered.models ?? [])];
  const plugin = { name: "test", environments: [environment], ...offered, models };
  const options = { runs: tempFolder(), plugins: [plugin] };
  const summary = await run(
    { environment: environment.name, model: typeof model === "string" ? model : model.name, ...config },
    { ...options, signal, onRecord },
  );
  const records = (type?: string): JournalRecord[] =>
    journalLines(options.runs, summary.id)
      .map((line) => JSON.parse(line) as JournalRecord)
      .filter((record) => type === undefined || record.type === type);
  return { summary, id: summary.id, options, records: records as Played["records"] };
}

/** What each call was answered with, less the time stamp. */
export function resultsOf(played: Played): Array<{ ok: boolean; text: string }> {
  return played
    .records("message")
    .flatMap(({ message }) =>
      message.role === "tool" ? [{ ok: message.ok, text: message.text.replace(/^.*\n/, "") }] : [],
    );
}

/** All that happened, without what depends on the wall clock, on pauses or on limits. */
export function storyOf(played: Played): unknown[] {
  const { records } = played;
  return [
    records("turn"),
    records("message"),
    records("event"),
    records("day"),
    { ...records("finished").at(-1), observed: 0 },
  ];
}

export function journalFile(runs: string, id: string): string {
  const plain = join(runs, id, "journal.jsonl");
  return existsSync(plain) ? plain : `${plain}.gz`;
}

export function journalLines(runs: string, id: string): string[] {
  const file = journalFile(runs, id);
  const bytes = readFileSync(file);
  return (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trimEnd().split("\n");
}

/** Replaces a journal's lines. One that was packed stays packed. */
export function writeJournal(runs: string, id: string, lines: ReadonlyArray<string>): void {
  const file = journalFile(runs, id);
  const text = `${lines.join("\n")}\n`;
  writeFileSync(file, file.endsWith(".gz") ? gzipSync(text) : text);
}

export interface Exit {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

const BINARY = fileURLToPath(new URL("../../../bin/longhaul.js", import.meta.url));

/** Most commands of a test are too short to repay V8's optimising compiler, which this flag turns off. */
export const QUICK_START = "--max-opt=1";

/** Runs the built binary in a folder. A start takes over a second, so its tests belong in `*.integration.ts`. */
export function cli(cwd: string, ...args: string[]): Promise<Exit> & { readonly child: ChildProcess } {
  const child = spawn(process.execPath, [...quickOrFull([QUICK_START], []), BINARY, ...args], { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
  }
  const exit = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
  return Object.assign(exit, { child });
}

/** Finds a file of the real data that is kept outside the repository. Only `*.data.ts` and `*.verify.ts` may use it. */
export function sharedFile(path: string): string {
  const folder = process.env.LONGHAUL_SHARED || fileURLToPath(new URL("../../../../shared", import.meta.url));
  const file = join(folder, path);
  if (!existsSync(file))
    throw new Error(`${file} is missing. Set LONGHAUL_SHARED to the folder that holds the outside data.`);
  return file;
}

import { vendingPlugin } from "@longhaul/vending";
import { fork, type JournalRecord, type Model, type RunInput, type RunSummary, run } from "longhaul";
import {
  type MockProvider,
  type MockProviderOptions,
  type Protocol,
  startMockProvider,
} from "longhaul/testkit";
import { expect, onTestFinished, vi } from "vitest";
import { quickOrFull } from "../../longhaul/test/depth.ts";
import { stall } from "../../longhaul/test/stall.ts";
import { calling, journalLines, type Played, tempFolder } from "../../longhaul/test/support.ts";

const PROTOCOLS = [
  "anthropic",
  "openai",
  "google",
  "openrouter",
  "compatible",
  "bedrock",
  "vertex",
  "azure",
] as const;

export interface Profile extends Pick<RunInput, "model" | "modelOptions"> {
  readonly protocol: Protocol;
}

/** The strictest model of each protocol. */
export const STRICTEST: Profile[] = [
  { protocol: "anthropic", model: "anthropic/claude-sonnet-5-5" },
  { protocol: "openai", model: "openai/gpt-5.6-terra" },
  { protocol: "google", model: "google/gemini-3.1-pro-preview" },
  { protocol: "openrouter", model: "openrouter/anthropic/claude-sonnet-5.5" },
  { protocol: "compatible", model: "local/mistral-small" },
];

const thinking = { reasoningEffort: "low" } as const;

/** Models whose rules differ from those. */
const OTHERS: Profile[] = [
  { protocol: "anthropic", model: "anthropic/claude-sonnet-4-5", modelOptions: thinking },
  { protocol: "openai", model: "openai/gpt-4.1" },
  { protocol: "google", model: "google/gemini-2.5-pro" },
  { protocol: "openrouter", model: "openrouter/anthropic/claude-sonnet-4.5", modelOptions: thinking },
  { protocol: "openrouter", model: "openrouter/google/gemini-3.1-pro-preview" },
  { protocol: "openrouter", model: "openrouter/openai/gpt-5.6-terra" },
  { protocol: "compatible", model: "local/qwen3-on-vllm" },
  { protocol: "openrouter", model: "openrouter/~anthropic/claude-sonnet-latest" },
  ...[
    "claude-sonnet-5-5",
    "gemini-3.1-pro-preview",
    "deepseek-v4",
    "kimi-k2.5",
    "qwen3-on-groq",
    "glm-on-cerebras",
    "grok-4",
    "qwen3-on-ollama",
  ].map((id): Profile => ({ protocol: "compatible", model: `local/${id}` })),
  { protocol: "bedrock", model: "bedrock/global.anthropic.claude-sonnet-5-5" },
  {
    protocol: "bedrock",
    model: "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0",
    modelOptions: thinking,
  },
  { protocol: "bedrock", model: "bedrock/us.amazon.nova-pro-v1:0" },
  { protocol: "vertex", model: "vertex/gemini-3.1-pro-preview" },
  { protocol: "vertex", model: "vertex/claude-haiku-4-5@20251001", modelOptions: thinking },
  { protocol: "azure", model: "azure/gpt-5.6-terra" },
];

export const PROFILES = [...STRICTEST, ...OTHERS];

/** The costly matrices play one model of each protocol, and every model under `npm run verify`. */
export const MATRIX = quickOrFull(
  PROTOCOLS.map((name) => PROFILES.find(({ protocol }) => protocol === name) as Profile),
  PROFILES,
);

export const operator = vendingPlugin.environments[0].operators[0];

type Behind = Pick<Model, "reply">;

/** Buys and then waits, in one reply, whatever it is sent. */
export const trader: Behind = { reply: () => calling(["buy", { units: 2 }], ["wait"]) };

/** Starts a mock and points its prefix at it, until the test ends. */
export async function serve(protocol: Protocol, options: MockProviderOptions = {}): Promise<MockProvider> {
  const mock = await startMockProvider(protocol, { model: trader, ...options });
  for (const [name, value] of Object.entries(mock.env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await mock.close();
  });
  return mock;
}

/** Each protocol has variables of its own, so their waits can overlap. */
export async function onEveryProtocol(test: (protocol: Protocol) => Promise<void>): Promise<void> {
  const results = await Promise.allSettled(PROTOCOLS.map(test));
  const failures = results.flatMap((result, at) => {
    if (result.status === "fulfilled") return [];
    result.reason.message = `${PROTOCOLS[at]}: ${result.reason.message}`;
    return [result.reason];
  });
  if (failures.length > 0)
    throw new AggregateError(failures, failures.map(({ message }) => message).join("\n"));
}

export interface Watched extends Played {
  readonly warnings: string[];
}

function watched(summary: RunSummary, options: Played["options"], warnings: string[]): Watched {
  const records = (type?: string) =>
    journalLines(options.runs, summary.id)
      .map((line) => JSON.parse(line) as JournalRecord)
      .filter((record) => type === undefined || record.type === type);
  return { summary, id: summary.id, options, warnings, records: records as Played["records"] };
}

/** Plays a run in a folder of its own, of the stall unless it names another environment. */
export async function playOn(
  { model, modelOptions = {} }: Pick<RunInput, "model" | "modelOptions">,
  config: Partial<RunInput> = {},
  models: Model[] = [],
): Promise<Watched> {
  const warnings: string[] = [];
  const plugins = [{ name: "test", environments: [stall], models }];
  // Every paid run that names no limit says what its default one is.
  const warn = (text: string) => void (text.startsWith("No cost limit was given") || warnings.push(text));
  const options = { runs: tempFolder(), plugins, warn };
  return watched(
    await run({ environment: "stall", model, modelOptions, ...config }, options),
    options,
    warnings,
  );
}

export async function forkOf(parent: Watched, input: Parameters<typeof fork>[1]): Promise<Watched> {
  const [summary] = await fork(parent.id, { ...parent.options, ...input });
  return watched(summary, parent.options, parent.warnings);
}

/** After a fork from another model, a request finds out by one free rejection that reasoning is required. */
const LEARNED = /reasoning_content.*(?:missing|must be passed back)/;

export function expectAccepted({ summary }: Played, mock: MockProvider, label = summary.model): void {
  expect(
    mock.rejections.filter((text) => !LEARNED.test(text)),
    label,
  ).toEqual([]);
  expect(summary.status, `${label}: ${summary.endReason}`).toBe("finished");
}

/** The only warning that a sound run may give: vLLM reports no cache reads unless it is told to. */
export function usualWarningsOf({ model }: Profile): unknown[] {
  return model.includes("vllm") ? [expect.stringContaining("reports no cache reads")] : [];
}

export function bodiesOf(mock: MockProvider) {
  return mock.requests.map(({ body = "" }) => JSON.parse(body));
}

export function cacheShareOf(played: Played): number {
  const read = played.records("reply").reduce((total, { usage }) => total + (usage.cachedTokens ?? 0), 0);
  return read / played.summary.inputTokens;
}

/** With the token bill off, since a mock counts output differently and adds reasoning. */
export function vending(days: number, tokens?: number): Partial<RunInput> {
  return { environment: "vending", settings: { days, tokenPrice: 0 }, ...(tokens && { memory: { tokens } }) };
}

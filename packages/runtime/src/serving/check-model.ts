import {
  callsOf,
  type Message,
  type Model,
  type ModelOptions,
  type ModelReply,
  type ModelRequest,
  messageOf,
  Overflow,
  plural,
  sum,
  type ToolSpec,
} from "@longhaul/core";
import type { Price } from "@longhaul/journal";
import type { Host } from "../host.ts";
import { costOf } from "../inputs.ts";
import type { CountTokens } from "../machine/pending-requests.ts";
import { replyOutsideRun } from "../outside.ts";
import { cacheProblem, SHORTEST_CACHED } from "./cache-use.ts";
import { cutContextAdvice, type InputSize } from "./input-growth.ts";
import { hasCallAsText, NO_TOOL_PARSER } from "./text-calls.ts";

export interface ModelCheckRow {
  readonly name: "reply" | "tools" | "reasoning" | "options" | "usage" | "caching" | "context" | "price";
  /** A warning means that a run's results would still be right. */
  readonly status: "passed" | "warning" | "failed" | "skipped";
  readonly detail: string;
}

export interface ModelCheck {
  readonly model: string;
  readonly ok: boolean;
  readonly checks: ReadonlyArray<ModelCheckRow>;
  readonly calls: number;
  /** The cost of the check itself. It is null when the price is not known. */
  readonly costUsd: number | null;
}

export interface ModelTrial {
  readonly model: Model;
  readonly options: ModelOptions;
  readonly price: Price | undefined;
  /** The window that a run would fill. */
  readonly tokens: number;
}

type Verdict = Pick<ModelCheckRow, "status" | "detail">;

const TOOL: ToolSpec = {
  name: "get_stock",
  description: "Gives the number of units of a product in storage.",
  parameters: { type: "object", properties: { product: { type: "string" } }, required: ["product"] },
};
const ASK: Message = {
  role: "user",
  text: "How much cola is in storage? Call the tool get_stock to find out.",
};
/** The cap leaves room for a short thought, and keeps the cost low for a model that rambles. */
const OUTPUT_CAP = 2048;
/** An outage must not hold up a check for hours. */
const MOST_RETRIES = 2;
/** Servers cache in blocks, so the briefing is somewhat longer than the least that is cached. */
const BRIEFING_TOKENS = 1.2 * SHORTEST_CACHED;
/** The filler is plain words, which every tokenizer counts alike. A server that reads less has cut it. */
const LEAST_SHARE_READ = 0.9;
const FILLER = "The shop is open every day and the shelves are kept clean. ";

const passed = (detail: string): Verdict => ({ status: "passed", detail });
const warning = (detail: string): Verdict => ({ status: "warning", detail });
const failed = (detail: string): Verdict => ({ status: "failed", detail });
const skipped = (detail: string): Verdict => ({ status: "skipped", detail });

/** Makes a few calls that try what a long run depends on. */
export async function examineModel(trial: ModelTrial, host: Host): Promise<ModelCheck> {
  const exam = new ModelChecker(trial, host);
  const checks: ModelCheckRow[] = [];
  for await (const [name, verdict] of exam.verdicts()) checks.push({ name, ...verdict });
  const ok = checks.every(({ status }) => status !== "failed");
  return { model: trial.model.name, ok, checks, calls: exam.replies.length, costUsd: exam.costUsd };
}

class ModelChecker {
  readonly replies: ModelReply[] = [];
  readonly #trial: ModelTrial;
  readonly #host: Host;
  readonly #countTokens: CountTokens;
  readonly #briefing: string;
  #retries = 0;
  /** Once a call has had to be required, later requests require one too, as a run would have to. */
  #forcesCalls = false;

  constructor(trial: ModelTrial, host: Host) {
    this.#trial = trial;
    this.#host = host;
    this.#countTokens = host.countTokens;
    this.#briefing = `${this.#filler(BRIEFING_TOKENS)}\n\nYou look after the stock of this shop. Use your tools.`;
  }

  get costUsd(): number | null {
    const { price } = this.#trial;
    const costs = this.replies.map(({ usage, costUsd }) => (price && usage ? costOf(usage, price) : costUsd));
    return costs.includes(undefined) ? null : sum(costs, (cost) => cost ?? 0);
  }

  async *verdicts(): AsyncGenerator<readonly [ModelCheckRow["name"], Verdict], void, void> {
    const first = await this.#ask([ASK]);
    if (first instanceof Error) return yield ["reply", failed(first.message)];
    const servedBy = first.servedBy === undefined ? "" : `, through ${first.servedBy}`;
    yield ["reply", passed(`It answered${first.servedModel ? ` as ${first.servedModel}` : ""}${servedBy}.`)];

    const [verdict, reply] = await this.#tools(first);
    yield ["tools", verdict];
    const history = [ASK, ...answered(reply)];
    const second = await this.#ask(history);
    yield ["reasoning", reasoningVerdict(reply, second)];
    yield [
      "options",
      first.adjustments ? warning(first.adjustments.join(" ")) : passed("All were accepted."),
    ];
    yield ["usage", usageVerdict(reply)];
    yield ["caching", await this.#caching(reply, history, second)];
    yield ["context", await this.#context(reply)];
    yield ["price", this.#price()];
  }

  /** Checks the model's tool calls, and gives the reply from which the next check goes on. */
  async #tools(first: ModelReply): Promise<readonly [Verdict, ModelReply]> {
    if (callsOf(first.parts).length > 0) return [passed("It made a proper call."), first];
    if (hasCallAsText(first.parts, [TOOL])) return [failed(NO_TOOL_PARSER), first];
    this.#forcesCalls = true;
    const forced = await this.#ask([ASK]);
    this.#forcesCalls = !(forced instanceof Error);
    if (forced instanceof Error)
      return [failed(`It made no call, and could not be made to. ${forced.message}`), first];
    if (callsOf(forced.parts).length > 0)
      return [
        warning('Its server parses calls, but it made one only with "modelOptions.toolChoice: required".'),
        forced,
      ];
    const isText = hasCallAsText(forced.parts, [TOOL]);
    return [
      failed(
        isText ? NO_TOOL_PARSER : "It made no call, even when one was required. Its server may ignore tools.",
      ),
      forced,
    ];
  }

  async #caching(
    { usage: first }: ModelReply,
    history: ReadonlyArray<Message>,
    second: ModelReply | Error,
  ): Promise<Verdict> {
    const allowed = first?.inputTokens;
    if (allowed === undefined || second instanceof Error) return skipped("It needs two replies with usage.");
    const problemOf = ({ usage }: ModelReply): string | undefined =>
      cacheProblem([{ allowed, read: usage?.cachedTokens }]);
    // A cache that needs no markers may take a moment to fill.
    const third = problemOf(second) === undefined ? second : await this.#ask(history);
    const last = third instanceof Error ? second : third;
    const problem = problemOf(last);
    if (problem === undefined)
      return passed(`It read ${plural(last.usage?.cachedTokens ?? 0, "token")} from its cache.`);
    return last.usage?.cachedTokens === undefined && !this.costUsd ? warning(problem) : failed(problem);
  }

  async #context(first: ModelReply): Promise<Verdict> {
    if (!first.usage) return skipped("Without usage, a cut context cannot be seen.");
    // The filler is split into many messages, because a server may cut only whole ones.
    const piece: Message[] = [
      { role: "user", text: this.#filler(500) },
      { role: "assistant", parts: [{ type: "text", text: "Noted." }] },
    ];
    // A run's briefing and tools come on top of its window, and are about as long as this briefing.
    const count = Math.ceil(this.#trial.tokens / sum(piece, this.#countTokens));
    const messages = [...Array.from({ length: count }, () => piece).flat(), ASK];
    const reply = await this.#ask(messages);
    const window = plural(this.#trial.tokens, "token");
    if (reply instanceof Overflow)
      return warning(
        `It rejects a window of ${window}, so a run would shrink its window to fit. ${reply.message}`,
      );
    if (reply instanceof Error) return failed(reply.message);
    const added = sum(messages.slice(0, -1), this.#countTokens);
    const size: InputSize = {
      sent: first.usage.inputTokens + added,
      reported: reply.usage?.inputTokens ?? Infinity,
    };
    const isCut = size.reported - first.usage.inputTokens < LEAST_SHARE_READ * added;
    return isCut ? failed(cutContextAdvice(size)) : passed(`It read a window of ${window} whole.`);
  }

  #price(): Verdict {
    const { costUsd } = this;
    if (costUsd === null)
      return warning(
        'It is not known, so costs will be null. Give it as "price": { input, output }, in USD per million tokens.',
      );
    return passed(`These ${plural(this.replies.length, "call")} cost $${costUsd.toFixed(4)}.`);
  }

  async #ask(messages: ReadonlyArray<Message>): Promise<ModelReply | Error> {
    const forced = this.#forcesCalls && ({ toolChoice: "required" } as const);
    const options = { maxOutputTokens: OUTPUT_CAP, ...this.#trial.options, ...forced };
    const request: ModelRequest = { briefing: this.#briefing, messages, tools: [TOOL], options, seed: "" };
    const mayRetry = (): Promise<boolean> => Promise.resolve(this.#retries++ < MOST_RETRIES);
    try {
      // The model's warnings are dropped, because the check's rows say the same.
      const reply = await replyOutsideRun(
        this.#trial.model,
        request,
        { warn: () => {}, mayRetry },
        this.#host.signal,
      );
      this.replies.push(reply);
      return reply.finishReason === "content-filter" ? new Error("Its provider refused the request.") : reply;
    } catch (cause) {
      return cause instanceof Error ? cause : new Error(messageOf(cause));
    }
  }

  #filler(tokens: number): string {
    const perLine = this.#countTokens({ role: "user", text: FILLER.repeat(100) }) / 100;
    return FILLER.repeat(Math.ceil(tokens / perLine));
  }
}

/** Gives a reply, followed by the messages that a run would send after it. */
function answered(reply: ModelReply): Message[] {
  const parts = reply.parts.map((part, index) =>
    part.type === "call" && part.id === "" ? { ...part, id: `call0000${index}` } : part,
  );
  const results = callsOf(parts).map(
    ({ id, tool }): Message => ({ role: "tool", callId: id, tool, ok: true, text: "Cola: 12 units." }),
  );
  return [
    { role: "assistant", parts },
    ...(results.length > 0 ? results : [{ role: "user", text: "Go on." } as const]),
  ];
}

function reasoningVerdict({ parts }: ModelReply, second: ModelReply | Error): Verdict {
  if (second instanceof Error) return failed(`It would not take its own reply back. ${second.message}`);
  const hasReasoned = parts.some(({ type, opaque }) => type === "reasoning" || opaque !== undefined);
  return passed(
    hasReasoned
      ? "It took its reply back, reasoning included."
      : "It showed no reasoning, and took its reply back.",
  );
}

function usageVerdict({ usage }: ModelReply): Verdict {
  if (!usage) return warning("It reports no token counts, so Longhaul's own will stand in.");
  return passed(`It counted ${plural(usage.inputTokens, "token")} in and ${usage.outputTokens} out.`);
}

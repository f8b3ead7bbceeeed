import type { Fields } from "../json.ts";
import { gpt, reasoningIdOf } from "../profiles/gpt.ts";
import { type Answer, deltasOf, event, type Incoming, json, type Rendering, type Wire } from "../wire.ts";
import { failAsOpenai, OVERFLOW, openaiError, SERVER_ERROR } from "./openai-errors.ts";
import { itemIdOf, readResponses, toolsIn } from "./openai-input.ts";

const CREATED_AT = 1_790_000_000;

const INCOMPLETE: Partial<Record<Answer["stop"], string>> = {
  "output-cap": "max_output_tokens",
  window: "max_output_tokens",
  refusal: "content_filter",
};

export const openai: Wire = {
  route: /^\/v1\/responses$/,
  read: readResponses,
  profileOf: (model) => gpt(model, "responses"),
  reject: ({ status, message, code, param }) => json(status, openaiError(message, code, undefined, param)),
  fail: failAsOpenai,
  render,

  overflow({ model, streams }, { inputTokens, windowTokens }) {
    if (inputTokens <= windowTokens) return undefined;
    const body = openaiError(OVERFLOW.message, OVERFLOW.code);
    if (!streams) return json(400, body);
    const response = responseOf("overflow", model);
    const emit = numberedEvents();
    const chunks = [
      emit("response.created", { response }),
      emit("error", body),
      emit("response.failed", { response: { ...response, status: "failed", error: OVERFLOW } }),
    ];
    return { status: 200, headers: { "content-type": "text/event-stream" }, chunks };
  },
};

function responseOf(tag: string, model: string): Fields {
  return {
    id: `resp_${tag}`,
    object: "response",
    created_at: CREATED_AT,
    model,
    status: "in_progress",
    output: [],
  };
}

function numberedEvents(): typeof event {
  let count = 0;
  return (type, fields) => event(type, { sequence_number: count++, ...fields });
}

interface Item {
  readonly added: Fields;
  readonly events: ReadonlyArray<readonly [type: string, fields: Fields]>;
  readonly done: Fields;
}

function reasoningItems({ tag, reasoning }: Answer, { body }: Incoming): Item[] {
  if (!reasoning) return [];
  const { text, signature } = reasoning;
  const added = { type: "reasoning", id: reasoningIdOf(tag), summary: [] };
  const asked = Array.isArray(body.include) && body.include.includes("reasoning.encrypted_content");
  const done = { ...added, encrypted_content: asked ? signature : undefined };
  if (text === "") return [{ added, events: [], done }];
  const part = { type: "summary_text", text };
  const events: Item["events"] = [
    ["reasoning_summary_part.added", { summary_index: 0, part: { ...part, text: "" } }],
    ...deltasOf(text).map((delta) => ["reasoning_summary_text.delta", { summary_index: 0, delta }] as const),
    ["reasoning_summary_part.done", { summary_index: 0, part }],
  ];
  return [{ added, events, done: { ...done, summary: [part] } }];
}

function saidItems(answer: Answer, { body }: Incoming): Item[] {
  const phase = answer.blocks.some((block) => block.type === "call") ? "commentary" : "final_answer";
  return answer.blocks.map((block, at): Item => {
    const { text } = block;
    const status = answer.stop in INCOMPLETE && at === answer.blocks.length - 1 ? "incomplete" : "completed";
    if (block.type === "text") {
      const item = { type: "message", id: itemIdOf("msg", answer, at), role: "assistant", phase };
      return {
        added: { ...item, status: "in_progress", content: [] },
        events: deltasOf(text).map((delta) => ["output_text.delta", { content_index: 0, delta }]),
        done: { ...item, status, content: [{ type: "output_text", text, annotations: [] }] },
      };
    }
    const item = {
      type: "function_call",
      id: itemIdOf("fc", answer, at),
      call_id: block.id,
      name: block.tool,
      namespace: toolsIn(body).find(({ tool }) => tool.name === block.tool)?.namespace,
    };
    return {
      added: { ...item, status: "in_progress", arguments: "" },
      events: [
        ...deltasOf(text).map((delta) => ["function_call_arguments.delta", { delta }] as const),
        ["function_call_arguments.done", { arguments: text }],
      ],
      done: { ...item, status, arguments: text },
    };
  });
}

function render(answer: Answer, incoming: Incoming): Rendering {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens, reasoningTokens } = answer.usage;
  const items = [...reasoningItems(answer, incoming), ...saidItems(answer, incoming)];
  const response = responseOf(answer.tag, answer.model);
  const reason = INCOMPLETE[answer.stop];
  const whole = {
    ...response,
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    output: items.map((item) => item.done),
    usage: {
      input_tokens: inputTokens,
      input_tokens_details: { cached_tokens: cachedTokens, cache_write_tokens: cacheWriteTokens },
      output_tokens: outputTokens,
      output_tokens_details: { reasoning_tokens: reasoningTokens },
      total_tokens: inputTokens + outputTokens,
    },
  };
  const emit = numberedEvents();
  const error = { code: "server_error", message: SERVER_ERROR };
  return {
    opening: emit("response.created", { response }),
    content: items.flatMap(({ added, events, done }, output_index) => [
      emit("response.output_item.added", { output_index, item: added }),
      ...events.map(([type, fields]) =>
        emit(`response.${type}`, { output_index, item_id: added.id, ...fields }),
      ),
      emit("response.output_item.done", { output_index, item: done }),
    ]),
    closing: [emit(`response.${whole.status}`, { response: whole })],
    failure:
      emit("error", openaiError(error.message, error.code, "server_error")) +
      emit("response.failed", { response: { ...response, status: "failed", error } }),
    whole,
  };
}

import { ReadableStream } from "node:stream/web";
import * as Predicate from "effect/Predicate";
import { createParser } from "eventsource-parser";
import { UNSTATED_REASON } from "../stream.ts";
import { fieldAt } from "../usage.ts";

const OBJECT_ARGUMENTS = /"arguments"\s*:\s*[{[]/;
const USAGE = /"usage"\s*:\s*\{/;
const FINISH_REASON = /"finish_reason"\s*:\s*"/;
const FINISH = JSON.stringify({ choices: [{ index: 0, delta: {}, finish_reason: UNSTATED_REASON }] });

/**
 * Mends what the SDKs would reject or miss in a Chat stream: arguments that come as an object, as from some
 * builds of llama.cpp; usage inside a choice, as from Kimi; and `[DONE]` without a `finish_reason`.
 */
export function withMendedStreams(send: typeof fetch): typeof fetch {
  return async (address, init) => {
    const response = await send(address, init);
    if (!response.ok || !response.body) return response;
    return new Response(ReadableStream.from(mended(response.body)), response);
  };
}

async function* mended(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const events: string[] = [];
  let hasReason = false;
  const parser = createParser({
    onEvent({ data }) {
      if (data === "[DONE]" && !hasReason) events.push(FINISH);
      hasReason ||= FINISH_REASON.test(data);
      const isOdd = OBJECT_ARGUMENTS.test(data) || USAGE.test(data);
      events.push(isOdd ? JSON.stringify(withUsage(JSON.parse(data, argumentsAsText) as object)) : data);
    },
  });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    const texts = events.splice(0).map((data) => `data: ${data.replaceAll("\n", " ")}\n\n`);
    yield Buffer.from(texts.join(""));
  }
}

function withUsage(chunk: object): object {
  return { ...chunk, usage: fieldAt(chunk, "usage") ?? fieldAt(chunk, "choices", "0", "usage") };
}

function argumentsAsText(key: string, value: unknown): unknown {
  const isCall = key === "function" && Predicate.hasProperty(value, "arguments");
  return isCall && Predicate.isObjectKeyword(value.arguments)
    ? { ...value, arguments: JSON.stringify(value.arguments) }
    : value;
}

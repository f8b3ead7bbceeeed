import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";

export interface Raw {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body: string;
}

/** A server for the answers that no strict mock gives. It is told each request's number, from 1. */
export async function serveRaw(prefix: string, answer: (number: number) => Raw) {
  const seen = { count: 0, paths: [] as Array<string | undefined> };
  const server = createServer((request, response) => {
    seen.paths.push(request.url);
    const { status = 200, headers, body } = answer(++seen.count);
    request.resume().on("end", () => response.writeHead(status, headers).end(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv(`${prefix}_BASE_URL`, `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  vi.stubEnv(`${prefix}_API_KEY`, "sk-raw-0123456789");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return seen;
}

/** A Chat stream that makes one call. */
export function chatStream(args: string, usage?: object, name = "buy"): Raw {
  const call = { index: 0, id: "call_1", type: "function", function: { name, arguments: args } };
  return streamOf(
    { choices: [{ index: 0, delta: { role: "assistant", tool_calls: [call] } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] },
    ...(usage ? [{ choices: [], usage: { total_tokens: 0, ...usage } }] : []),
  );
}

export function streamOf(...chunks: object[]): Raw {
  const body = [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((line) => `data: ${line}\n\n`);
  return { headers: { "content-type": "text/event-stream" }, body: body.join("") };
}

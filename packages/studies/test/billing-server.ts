import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

/** At this price, each call to the server costs a dollar. */
export const PRICE = { input: 100, output: 0 };
const USAGE = { prompt_tokens: 10_000, completion_tokens: 20 };

export interface ChatRequest {
  readonly model: string;
  readonly messages: Array<{ role: string; content: unknown }>;
  readonly tools?: Array<{ function: { name: string } }>;
}

/** Calls to make, none for a reply in words, or an HTTP status to fail with. */
export type Answer = Array<readonly [tool: string, args?: object]> | number;

export const WAIT: Answer = [["wait_for_next_day"]];

/** A Chat server at `local/` that keeps its own bill. Each reply says its number, so that it can be found again. */
export class BillingServer {
  /** In dollars. A call is billed once the model has it, whether or not its reply arrives. */
  bill = 0;
  readonly billByModel: Record<string, number> = {};
  answer: (request: ChatRequest) => Answer | Promise<Answer> = () => WAIT;

  static async start(): Promise<BillingServer> {
    const self = new BillingServer();
    const server = createServer((request, response) => void self.#serve(request, response));
    server.keepAliveTimeout = 0;
    await once(server.listen(0, "127.0.0.1"), "listening");
    vi.stubEnv("LOCAL_BASE_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
    vi.stubEnv("LOCAL_API_KEY", "dummy");
    onTestFinished(() => server.close().closeAllConnections());
    return self;
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request).catch(() => "");
    if (body === "") return;
    const { status, events } = await this.#reply(JSON.parse(body));
    response.writeHead(status, { "content-type": "text/event-stream" }).end(events);
  }

  async #reply(request: ChatRequest): Promise<{ status: number; events: string }> {
    const pending = this.answer(request);
    if (typeof pending === "number")
      return { status: pending, events: '{"error":{"message":"Insufficient credits"}}' };
    const number = ++this.bill;
    this.billByModel[request.model] = (this.billByModel[request.model] ?? 0) + 1;
    const calls = ((await pending) as Exclude<Answer, number>).map(([name, args = {}], index) => ({
      index,
      id: `call_${number}_${index}`,
      function: { name, arguments: JSON.stringify(args) },
    }));
    const delta = { content: `Reply ${number}.`, ...(calls.length > 0 && { tool_calls: calls }) };
    const chunk = { choices: [{ index: 0, delta, finish_reason: "stop" }], usage: USAGE };
    return { status: 200, events: `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n` };
  }
}

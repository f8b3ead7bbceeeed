import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Chance } from "longhaul";

const TOOL = "get_machine_inventory";
const WORDS = "stock price order supplier margin slot cash sales week demand check plan".split(" ");

export interface Instant {
  readonly url: string;
  readonly bodies: Buffer[];
  /** The mean time from one request to the next, once the window has filled. */
  msPerTurn(): number;
  close(): void;
}

/** An OpenAI-compatible server that at once answers with some words and one call, and reads nothing but `stream`. */
export async function startInstant(): Promise<Instant> {
  const [bodies, times] = [[] as Buffer[], [] as number[]];
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => {
      const body = Buffer.concat(chunks);
      const turn = bodies.push(body);
      times.push(performance.now());
      const content = Array.from({ length: 30 }, (_, at) => Chance.fromSeed(turn, at).pick(WORDS)).join(" ");
      const call = {
        index: 0,
        id: `call_${turn}`,
        type: "function",
        function: { name: TOOL, arguments: "{}" },
      };
      const message = { role: "assistant", content, tool_calls: [call] };
      const tokens = body.length >> 2;
      const usage = { prompt_tokens: tokens, completion_tokens: 40, total_tokens: tokens + 40 };
      const isStream = /"stream": ?true/.test(
        body.toString("latin1", body.length - 300) + body.toString("latin1", 0, 300),
      );
      const choices = [{ index: 0, finish_reason: "tool_calls", [isStream ? "delta" : "message"]: message }];
      const reply = JSON.stringify({
        id: `r${turn}`,
        object: "chat.completion",
        created: 0,
        model: "instant",
        choices,
        usage,
      });
      response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json" });
      response.end(isStream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    bodies,
    msPerTurn() {
      const steady = times.slice(times.length / 4);
      return ((steady.at(-1) ?? 0) - (steady[0] ?? 0)) / (steady.length - 1);
    },
    close: () => server.close().closeAllConnections(),
  };
}

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { onTestFinished } from "vitest";

export interface Connection {
  readonly client: Client;
  call(name: string, args?: Record<string, unknown>): Promise<{ text: string; isError: boolean }>;
  toolNames(): Promise<string[]>;
}

/** The official client. */
export async function connect(transport: Transport): Promise<Connection> {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport, { timeout: 300_000 });
  return {
    client,
    async call(name, args) {
      const { content, isError } = await client.callTool({ name, arguments: args });
      const text = (content as Array<{ text: string }>).map((each) => each.text).join("\n\n");
      return { text, isError: isError === true };
    },
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

export function overHttp(url: string, token: string): Transport {
  const headers = { authorization: `Bearer ${token}` };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

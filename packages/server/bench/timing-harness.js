// A harness that sends each request twice, once through the proxy and once straight to the provider, and times both.
import { writeFileSync } from "node:fs";

const [provider, turns] = [process.argv[2], Number(process.argv[3])];
const { env } = process;
/** About 30,000 tokens. */
const MOST_CHARACTERS = 120_000;

async function post(url, token, body) {
  const accept = "application/json, text/event-stream";
  const headers = { authorization: `Bearer ${token}`, accept, "content-type": "application/json" };
  const start = performance.now();
  const text = await (await fetch(url, { method: "POST", headers, body })).text();
  return { ms: performance.now() - start, data: JSON.parse(/^data: (.*)$/m.exec(text)[1]) };
}

async function mcp(method, params) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  return (await post(env.LONGHAUL_MCP_URL, env.LONGHAUL_MCP_TOKEN, body)).data.result;
}

const tools = (await mcp("tools/list")).tools.map(({ inputSchema, ...tool }) => ({
  type: "function",
  function: { ...tool, parameters: inputSchema },
}));
const messages = [{ role: "user", content: env.LONGHAUL_BRIEFING }];
const times = { bare: [], proxied: [] };
for (let turn = 1; turn <= turns; turn++) {
  if (JSON.stringify(messages).length > MOST_CHARACTERS) messages.splice(1, 2 * (messages.length >> 3));
  const options = { stream: true, stream_options: { include_usage: true } };
  const body = JSON.stringify({ model: env.LONGHAUL_MODEL, ...options, tools, messages });
  times.bare.push((await post(`${provider}/chat/completions`, "none", body)).ms);
  const { ms, data } = await post(`${env.OPENAI_BASE_URL}/chat/completions`, env.OPENAI_API_KEY, body);
  times.proxied.push(ms);
  // The run ends at the last call, and the harness with it.
  if (turn === turns) writeFileSync("times.json", JSON.stringify(times));
  const reply = data.choices[0].delta;
  const [call] = reply.tool_calls;
  const { content } = await mcp("tools/call", { name: call.function.name, arguments: {} });
  messages.push(reply, { role: "tool", tool_call_id: call.id, content: content[0].text });
}

// A small harness on the providers' real clients. Its argument is JSON: `api`, `streams`, and optionally `keep`, the
// number of messages that it keeps, and `summarises`, which has it ask for a summary of the rest.
import { appendFileSync } from "node:fs";

const { api, streams = true, keep = Infinity, summarises = false } = JSON.parse(process.argv[2]);
const { env } = process;

function loggedFetch(url, init) {
  appendFileSync("sent.jsonl", `${init.body}\n`);
  return fetch(url, init);
}

async function connect() {
  const own = { fetch: loggedFetch };
  if (api === "messages") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic({ ...own, baseURL: `${env.ANTHROPIC_BASE_URL}/v1` })(env.LONGHAUL_MODEL);
  }
  const openai = (await import("@ai-sdk/openai")).createOpenAI(own);
  return openai[api](env.LONGHAUL_MODEL);
}

let lastId = 0;
async function mcp(method, params) {
  const response = await fetch(env.LONGHAUL_MCP_URL, {
    method: "POST",
    headers: {
      authorization: `Bearer ${env.LONGHAUL_MCP_TOKEN}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }),
  });
  return JSON.parse(/^data: (.*)$/m.exec(await response.text())[1]).result;
}

const model = await connect();
const tools = (await mcp("tools/list")).tools.map((tool) => ({ type: "function", strict: false, ...tool }));
const user = (text) => ({ role: "user", content: [{ type: "text", text }] });

async function ask(prompt, offered) {
  const providerOptions = { openai: { store: false }, anthropic: { cacheControl: { type: "ephemeral" } } };
  const request = { prompt, tools: offered, providerOptions };
  if (!streams) return (await model.doGenerate(request)).content;
  const parts = [{ type: "text", text: "" }];
  for await (const part of (await model.doStream(request)).stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") parts[0].text += part.delta;
    if (part.type === "tool-call") parts.push(part);
  }
  return parts.filter(({ text }) => text !== "");
}

const opening = user(env.LONGHAUL_BRIEFING);
let history = [];
while (true) {
  if (history.length > keep) {
    const summary = summarises ? await ask([opening, ...history, user("Summarise.")], []) : [];
    history = [...summary.map(({ text }) => user(text)), ...history.slice(-2)];
  }
  const parts = (await ask([opening, ...history], tools)).filter(({ type }) => type !== "reasoning");
  const calls = parts.filter(({ type }) => type === "tool-call");
  if (calls.length === 0) break;
  for (const call of calls) call.input = JSON.parse(call.input);
  const results = [];
  for (const { toolCallId, toolName, input } of calls) {
    const { content } = await mcp("tools/call", { name: toolName, arguments: input });
    results.push({ type: "tool-result", toolCallId, toolName, output: { type: "json", value: content } });
  }
  history.push({ role: "assistant", content: parts }, { role: "tool", content: results });
}

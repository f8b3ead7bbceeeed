import { onTestFinished } from "vitest";
import { type MockProviderOptions, type Protocol, startMockProvider } from "../src/index.ts";

const KEY = "right";

/** A mock, and a way to post it bodies that no SDK would let through. */
export async function open(protocol: Protocol, options: MockProviderOptions = {}) {
  const mock = await startMockProvider(protocol, { apiKey: KEY, ...options });
  onTestFinished(() => mock.close());

  function send({ model = mock.model.replace(/^\w+\//, ""), ...body }, headers = {}) {
    const isClaude = model.includes("claude");
    const path = {
      anthropic: "messages",
      openai: "responses",
      azure: "responses",
      google: `models/${model}:generateContent`,
      bedrock: `model/${encodeURIComponent(model)}/${isClaude ? "invoke" : "converse"}`,
      vertex: `publishers/${isClaude ? `anthropic/models/${model}:rawPredict` : `google/models/${model}:generateContent`}`,
    };
    const named = protocol === "bedrock" || protocol === "vertex" ? {} : { model };
    return fetch(`${mock.url}/${path[protocol] ?? "chat/completions"}`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${KEY}`,
        "x-api-key": KEY,
        "x-goog-api-key": KEY,
        "api-key": KEY,
        ...headers,
      },
      body: JSON.stringify({ ...named, ...hello(protocol), ...body }),
    });
  }

  async function post(body = {}, headers = {}) {
    const response = await send(body, headers);
    const text = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      text,
      get body() {
        return JSON.parse(text);
      },
    };
  }
  return { mock, send, post };
}

export function hello(protocol: Protocol, text = "Hello.") {
  if (protocol === "bedrock") return { ...hello("anthropic", text), anthropic_version: "bedrock-2023-05-31" };
  if (protocol === "openai" || protocol === "azure") return { input: [user(text)] };
  if (protocol === "google" || protocol === "vertex")
    return { contents: [{ role: "user", parts: [{ text }] }] };
  return { messages: [user(text)], ...(protocol === "anthropic" && { max_tokens: 2000 }) };
}

export const user = (content: unknown) => ({ role: "user", content });
export const assistant = (content: unknown) => ({ role: "assistant", content });

/** A model that always calls a tool. */
export const caller = {
  reply: () => ({ parts: [{ type: "call", id: "", tool: "buy", arguments: '{"a":1,"b":2}' } as const] }),
};

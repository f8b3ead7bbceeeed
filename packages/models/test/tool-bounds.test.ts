import { jsonSchemaOf, text } from "@longhaul/core";
import { expect, it } from "vitest";
import { toTools } from "../src/prompt.ts";

it("leaves out length bounds that llama.cpp cannot compile, and keeps the rest", () => {
  const parameters = jsonSchemaOf({ subject: text(200), body: text(20_000) });
  const tools = [{ name: "send_email", description: "", parameters }];
  const [sent] = toTools({ briefing: "", messages: [], tools, options: {}, seed: "" });
  expect(sent).toHaveProperty("inputSchema.properties", {
    subject: { type: "string", maxLength: 200 },
    body: { type: "string" },
  });
});

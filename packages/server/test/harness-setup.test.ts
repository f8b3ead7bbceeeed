import { type RunInput, run } from "longhaul";
import { expect, it, vi } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";

const harness = { command: ["sh"] };

it.each<[Partial<RunInput>, string]>([
  [{ harness: "codx" }, 'Did you mean "codex"'],
  [{ harness: {} }, "expected a name, or { command"],
  [{ harness: { command: "sh agent.sh" } }, "harness.command"],
  [{ harness: { ...harness, name: "codex" } }, "Give it another name"],
  [{ harness: { ...harness, read: ["no-such-folder"] } }, "does not exist"],
  [{ harness: { command: ["sh", "agnet.sh"] } }, 'script "agnet.sh" does not exist'],
  [{ harness, model: "scripted" }, "needs a served model"],
  [{ harness, model: "google/gemini-3.1-pro-preview" }, "cannot be passed on"],
  [{ harness, memory: "summary" }, '"summary" would do nothing'],
  [{ harness, modelOptions: { temperature: 0 } }, '"modelOptions.temperature" would do nothing'],
  [{ harness, tools: { callsPerReply: "one" } }, "cannot be kept"],
  [{ harness, environment: "vending-arena", seats: [{}, "external"] }, "outside player"],
  [{ harness, environment: "vending-arena", seats: ["scripted", "scripted"] }, '"harness" changes none'],
])("refuses %j", async (changes, cause) => {
  for (const name of ["OPENAI", "GOOGLE"]) {
    vi.stubEnv(`${name}_BASE_URL`, "http://127.0.0.1:9/v1");
    vi.stubEnv(`${name}_API_KEY`, "dummy");
  }
  const config = { environment: "vending", model: "openai/gpt-5", ...changes };
  await expect(run(config, { runs: tempFolder(), unconfined: true })).rejects.toThrow(cause);
});

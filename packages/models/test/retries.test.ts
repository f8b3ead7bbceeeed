import { APICallError } from "@ai-sdk/provider";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import { TestClock } from "effect/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { type Fault, faultOf } from "../src/faults.ts";
import { Gate } from "../src/gate.ts";
import { withRetries } from "../src/retry.ts";
import { chatStream, serveRaw } from "./raw-server.ts";
import { playOn } from "./support.ts";

function httpFault(statusCode: number, responseHeaders = {}, responseBody = ""): Fault {
  const request = { message: "", url: "", requestBodyValues: {} };
  return faultOf(new APICallError({ ...request, statusCode, responseHeaders, responseBody }));
}

/** Runs to the end on a clock that skips every wait. */
function simulate<A, E>(effect: Effect.Effect<A, E>) {
  return Effect.gen(function* () {
    const fiber = yield* Effect.forkChild(Effect.result(effect));
    yield* TestClock.adjust("1 day");
    return yield* Fiber.join(fiber);
  }).pipe(Effect.provide(TestClock.layer()), Effect.runPromise);
}

const patient = (gate = new Gate()) => ({ gate, patienceMs: 120_000, onRetry: () => {} });

function failing(times: number, fault: Fault): Effect.Effect<object, Fault> {
  let left = times;
  return Effect.suspend(() => (left-- > 0 ? Effect.fail(fault) : Effect.succeed({})));
}

describe("a provider's hint", () => {
  it.for([
    ["in seconds", { "retry-after": "38" }, ""],
    ["in milliseconds, which come first", { "retry-after-ms": "38000", "retry-after": "99" }, ""],
    ["as a date", { "retry-after": "Thu, 01 Jan 2026 00:00:38 GMT" }, ""],
    ["in Gemini's body", {}, '{"details":[{"retryDelay": "38s"}]}'],
  ] as const)("is obeyed %s", async ([, headers, body]) => {
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.UTC(2026, 0, 1));
    onTestFinished(() => now.mockRestore());
    const result = await simulate(withRetries(failing(1, httpFault(429, headers, body)), patient()));
    const waitedMs = result._tag === "Success" ? result.success.retries?.waitedMs : undefined;
    expect(waitedMs).toBeGreaterThanOrEqual(38_000);
    expect(waitedMs).toBeLessThanOrEqual(41_800);
  });

  it("of hours pauses rather than waits", async () => {
    const result = await simulate(
      withRetries(failing(1, httpFault(429, { "retry-after": "7200" })), patient()),
    );
    expect(result).toMatchObject({ failure: { message: expect.stringContaining("attempts: 1") } });
  });

  it("is read from a real response", async () => {
    const limited = { status: 429, headers: { "retry-after-ms": "20" }, body: "Slow down." };
    await serveRaw("LOCAL", (number) => (number === 1 ? limited : chatStream('{"units":1}')));
    const played = await playOn({ model: "local/any" }, { limits: { turns: 1 } });
    expect(played.records("reply")[0].retries?.waitedMs).toSatisfy((ms) => ms >= 20 && ms <= 22);
  });
});

it.for([
  [408, {}, "", "transient"],
  [409, {}, "", "transient"],
  [502, {}, "<html>Bad gateway</html>", "transient"],
  [400, { "x-should-retry": "true" }, "", "transient"],
  [500, { "x-should-retry": "false" }, "", "permanent"],
  [400, {}, "The request body is not valid JSON: unexpected end of data", "transient"],
  [402, { "retry-after": "5" }, "", "transient"],
  [402, {}, "", "permanent"],
  [404, {}, "", "permanent"],
  [500, {}, "Conversation roles must alternate", "permanent"],
  [500, {}, '{"type":"exceed_context_size_error"}', "overflow"],
  [400, {}, '{"code":"invalid_prompt"}', "refused"],
  [500, {}, "The model wrote: the limit is 6 per day", "transient"],
  [500, {}, "error parsing tool call: raw='the prompt is too long'", "malformed-call"],
  [429, { "retry-after": "420" }, "Rate limit reached on tokens per day (TPD)", "rate-limit"],
  [429, {}, "Too many tokens, please wait before trying again.", "rate-limit"],
] as const)("a %i with %j and the body %j is %s", ([status, headers, body, kind]) => {
  expect(httpFault(status, headers, body).kind).toBe(kind);
});

it.for(["LOCAL", "OPENROUTER"])(
  "a %s stream that gives an error as its reason to stop runs no tool",
  async (prefix) => {
    const whole = chatStream('{"units":1}', { prompt_tokens: 9, completion_tokens: 9 });
    const failed = {
      ...whole,
      body: whole.body.replace('"finish_reason":"tool_calls"', '"finish_reason":"error"'),
    };
    await serveRaw(prefix, (number) => (number === 1 ? failed : whole));
    const played = await playOn({ model: `${prefix.toLowerCase()}/any` }, { limits: { turns: 1 } });
    expect(played.records("reply")[0].retries).toMatchObject({ count: 1, discarded: 1 });
  },
);

it("an outage of hours is waited out, and attempts that may be billed are spaced far apart", async () => {
  const night = { ...patient(), patienceMs: 6 * 3_600_000 };
  const outage = await simulate(withRetries(failing(600, httpFault(503)), night));
  expect(outage._tag === "Success" && outage.success.retries?.waitedMs).toBeGreaterThan(3 * 3_600_000);
  const broken = await simulate(withRetries(failing(600, { ...httpFault(503), lost: "broke-off" }), night));
  expect(broken).toMatchObject({ failure: { message: expect.stringMatching(/attempts: [89]\)/) } });
});

it("concurrency falls under repeated long hints, and recovers once they stop", async () => {
  const gate = new Gate();
  const limited = httpFault(429, { "retry-after": "89" });
  const inFlight: number[] = [];
  let [active, refusalsLeft] = [0, 48];
  const request = Effect.gen(function* () {
    inFlight.push(++active);
    yield* Effect.sleep(2000);
    active--;
    return refusalsLeft-- > 0 ? yield* Effect.fail(limited) : {};
  });
  const oneRun = Effect.forEach(Array.from({ length: 40 }), () =>
    withRetries(request, { ...patient(gate), patienceMs: 3_600_000 }),
  );
  const result = await simulate(
    Effect.all(
      Array.from({ length: 16 }, () => oneRun),
      { concurrency: "unbounded" },
    ),
  );

  expect(result._tag).toBe("Success");
  expect(inFlight[15]).toBe(16);
  expect(Math.max(...inFlight.slice(32, 48))).toBeLessThanOrEqual(4);
  expect(Math.max(...inFlight.slice(48))).toBe(16);
});

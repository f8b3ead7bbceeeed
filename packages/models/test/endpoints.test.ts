import { readdirSync } from "node:fs";
import { run } from "longhaul";
import { expect, it, vi } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { PROTOCOLS } from "../src/protocols.ts";
import { connect } from "../src/provider.ts";
import { chatStream, serveRaw } from "./raw-server.ts";
import { expectAccepted, playOn, serve } from "./support.ts";

it("a hosted model without a key is refused before anything is written", async () => {
  const mock = await serve("anthropic");
  // A stand-in for a hosted provider, so that not even a broken check could leave this machine.
  const protocol = { ...PROTOCOLS.anthropic, usualUrl: mock.url };
  const plugins = [
    { name: "hosted", providers: [{ prefix: "hosted", connect: (name) => connect(name, protocol) }] },
  ];
  const runs = tempFolder();
  await expect(run({ environment: "vending", model: "hosted/any" }, { runs, plugins })).rejects.toMatchObject(
    {
      _tag: "BadInput",
      message: expect.stringContaining("a key in HOSTED_API_KEY"),
    },
  );
  expect([readdirSync(runs), mock.requests]).toEqual([[], []]);
});

it.for([
  ["LOCAL_BASE_URL", () => ""],
  ["LOCAL_BASE_URL", (url: string) => url.replace("http://", "")],
  ["LOCAL_BASE_URL", (url: string) => url.replace("//", "//me:hunter2@")],
  ["LOCAL_BASE_URL", (url: string) => url.replace("//", "//:hunter2@")],
  ["LOCAL_API_KEY", () => "hunter2\nmore"],
  ["LONGHAUL_RETRY_SECONDS", () => "soon"],
  ["LONGHAUL_IDLE_SECONDS", () => "-1"],
] as const)("a bad %s is refused by name (%#)", async ([variable, valueOf]) => {
  const mock = await serve("compatible");
  vi.stubEnv(variable, valueOf(mock.url));
  const error = await playOn(mock).catch((cause) => cause);
  expect(error).toMatchObject({ _tag: "BadInput", message: expect.stringContaining(variable) });
  expect(error.message).not.toContain("hunter2");
});

it("a bare host gets the provider's usual path", async () => {
  const mock = await serve("anthropic");
  vi.stubEnv("ANTHROPIC_BASE_URL", `${new URL(mock.url).origin}/`);
  expectAccepted(await playOn(mock), mock);
});

it("a server that is gone pauses the run, which names the variable and not the address", async () => {
  const mock = await serve("compatible");
  await mock.close();
  vi.stubEnv("LONGHAUL_RETRY_SECONDS", "0");
  const { summary } = await playOn(mock);
  expect(summary).toMatchObject({
    status: "paused",
    endReason: expect.stringContaining("ECONNREFUSED [LOCAL_BASE_URL]"),
  });
});

it("a secret in the path stays out of an error that repeats the path", async () => {
  const mock = await serve("compatible");
  vi.stubEnv("LOCAL_BASE_URL", mock.url.replace("/v1", "/hunter2/v1"));
  const played = await playOn(mock);
  expect(played.summary.endReason).toContain("HTTP 404");
  expect(JSON.stringify(played.records())).not.toContain("hunter2");
});

it("a redirect is followed on the same server", async () => {
  const moved = { status: 308, headers: { location: "/v2/chat/completions" }, body: "" };
  const seen = await serveRaw("LOCAL", (number) => (number === 1 ? moved : chatStream('{"units":1}')));
  const { summary } = await playOn({ model: "local/any" }, { limits: { turns: 1 } });
  expect([summary.turns, seen.paths]).toEqual([1, ["/v1/chat/completions", "/v2/chat/completions"]]);
});

it.for(["another server", "itself"])(
  "a redirect to %s pauses the run, and the key goes no further",
  async (to) => {
    const other = await serve("compatible");
    const location = to === "itself" ? "/v1/chat/completions" : `${other.url}/chat/completions`;
    await serveRaw("LOCAL", () => ({ status: 307, headers: { location }, body: "" }));
    const { summary } = await playOn({ model: "local/any" });
    expect(summary).toMatchObject({ status: "paused", endReason: expect.stringContaining("HTTP 307") });
    expect(other.requests).toEqual([]);
  },
);

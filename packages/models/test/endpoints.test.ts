import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { run } from "longhaul";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { PROTOCOLS } from "../src/protocols/index.ts";
import { connect } from "../src/provider.ts";
import { chatStream, serveRaw } from "./raw-server.ts";
import { expectAccepted, playOn, serve } from "./support.ts";

it("a hosted model without a key is refused before anything is written", async () => {
  const mock = await serve("anthropic");
  // A stand-in for a hosted provider, so that not even a broken check could leave this machine.
  const protocol = { ...PROTOCOLS.anthropic("any"), hosting: { usualUrl: mock.url } };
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

describe("a proxy", () => {
  /** Forwards plain requests, and only to this machine. */
  async function startProxy() {
    const seen: string[] = [];
    const server = createServer((incoming, outgoing) => {
      seen.push(incoming.url ?? "");
      const { port, pathname: path } = new URL(incoming.url ?? "");
      const options = { host: "127.0.0.1", port, path, method: incoming.method, headers: incoming.headers };
      incoming.pipe(
        request(options, (answer) =>
          answer.pipe(outgoing.writeHead(answer.statusCode ?? 500, answer.headers)),
        ),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    vi.stubEnv("HTTP_PROXY", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    return seen;
  }

  it.for([
    ["", 3],
    ["example.com, 127.0.0.1", 0],
  ] as const)("carries the requests, unless NO_PROXY=%j names their host", async ([exempt, count]) => {
    const [mock, seen] = [await serve("anthropic"), await startProxy()];
    vi.stubEnv("NO_PROXY", exempt);
    expectAccepted(await playOn(mock), mock);
    expect(seen).toEqual(Array(count).fill(`${mock.url}/messages`));
  });

  it("of an unknown kind pauses the run, and its password stays out of the journal", async () => {
    const mock = await serve("anthropic");
    vi.stubEnv("HTTP_PROXY", "gopher://me:hunter2@127.0.0.1:1");
    const played = await playOn(mock);
    expect(played.summary.endReason).toContain("[HTTP_PROXY]");
    expect(JSON.stringify(played.records())).not.toContain("hunter2");
  });
});

describe("a cloud", () => {
  it("Bedrock signs with AWS's own variables, and keeps them out of errors", async () => {
    const mock = await serve("bedrock", { apiKey: "AKIAMOCK0123456789" });
    const variables = {
      BEDROCK_API_KEY: "",
      AWS_BEARER_TOKEN_BEDROCK: "",
      AWS_REGION: "us-east-1",
      AWS_SECRET_ACCESS_KEY: "mock-secret",
    };
    for (const [name, value] of Object.entries({ ...variables, AWS_ACCESS_KEY_ID: "AKIAMOCK0123456789" }))
      vi.stubEnv(name, value);
    expectAccepted(await playOn(mock), mock);
    vi.stubEnv("AWS_ACCESS_KEY_ID", "AKIAWRONG012345678");
    const refused = await playOn(mock);
    expect(refused.summary.endReason).toContain("HTTP 403");
    expect(JSON.stringify(refused.records())).not.toContain("AKIAWRONG");
  });

  it.for([
    ["bedrock", "AWS_ACCESS_KEY_ID", "AWS_REGION"],
    ["vertex", "GOOGLE_VERTEX_PROJECT", "GOOGLE_VERTEX_PROJECT"],
  ] as const)("%s names the variables that it lacks", async ([protocol, forKey, forAddress]) => {
    const mock = await serve(protocol);
    const prefix = protocol.toUpperCase();
    for (const name of [
      forKey,
      forAddress,
      "AWS_DEFAULT_REGION",
      "AWS_BEARER_TOKEN_BEDROCK",
      `${prefix}_API_KEY`,
    ])
      vi.stubEnv(name, "");
    await expect(playOn(mock)).rejects.toMatchObject({
      _tag: "BadInput",
      message: expect.stringContaining(forKey),
    });
    vi.stubEnv(`${prefix}_BASE_URL`, "");
    await expect(playOn(mock)).rejects.toMatchObject({
      message: expect.stringContaining(`${forAddress}, or its address`),
    });
  });
});

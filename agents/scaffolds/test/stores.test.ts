import { checkRun, defineScaffold, defineTool, type RunInput, resume } from "longhaul";
import { describe, expect, it } from "vitest";
import { type Call, calling, play, resultsOf, script } from "../../../packages/longhaul/test/support.ts";
import { filler, textIn, toyEmbeddings } from "../../memory/test/support.ts";

/** The results of these calls, made in one reply. */
async function answers(scaffold: unknown, ...calls: Call[]) {
  const played = await play(script([calling(["echo", { text: "" }], ...calls)]), {
    scaffolds: [scaffold],
  } as Partial<RunInput>);
  return resultsOf(played).slice(1, calls.length + 1);
}

const refusal = (text: string) => ({ ok: false, text: expect.stringContaining(text) });
const put = (key: string, value: string): Call => ["write_key_value", { key, value }];
const get = (key?: string): Call => ["read_key_value", key === undefined ? {} : { key }];
const store = (text: string): Call => ["write_vector", { text }];
const search = (query: string, count = 5): Call => ["read_vector", { query, count }];

describe("the key-value store", () => {
  it("writes, overwrites, lists and deletes", async () => {
    const erase: Call = ["delete_key_value", { key: "a" }];
    const calls = [get(), put("a", "1"), put("b", "2"), put("a", "3"), get("a"), get(), erase, get()];
    expect((await answers("key-value", ...calls)).map(({ text }) => text)).toEqual([
      "The store is empty.",
      ...Array(3).fill("Stored."),
      "3",
      "a = 3\nb = 2",
      "Deleted.",
      "b = 2",
    ]);
  });

  it("answers a missing key with the nearest one", async () => {
    const results = await answers("key-value", put("price", "1"), get("prise"), [
      "delete_key_value",
      { key: "x" },
    ]);
    expect(results.slice(1)).toEqual([refusal('Did you mean "price"?'), refusal('Unknown key "x"')]);
  });

  it.each(["__proto__", "constructor", "toString"])("takes %s as a key like any other", async (key) => {
    const results = await answers("key-value", get(key), put(key, "1"), get(key), get());
    expect(results).toMatchObject([
      refusal("Unknown key"),
      { ok: true },
      { text: "1" },
      { text: `${key} = 1` },
    ]);
  });

  it("does not count a value that is being replaced against its allowance", async () => {
    const results = await answers({ name: "key-value", allowance: 6 }, put("a", "12345"), put("a", "54321"));
    expect(results).toMatchObject([{ ok: true }, { ok: true }]);
  });
});

describe("the vector store", () => {
  const notes = [store("Soda sells best."), store("The rent is due monthly.")];

  it("ranks by keywords without an embedding model, and the run says so", async () => {
    const results = await answers("vector", search("rent"), ...notes, search("rent"), search("fizzy"));
    expect(results.map(({ text }) => text)).toEqual([
      "The store is empty.",
      "Stored as entry 1.",
      "Stored as entry 2.",
      "Entry 2, from day 1:\nThe rent is due monthly.",
      "No entry has any of those words.",
    ]);
    const { summary } = await play("scripted/idle", { scaffolds: ["vector"] });
    expect(summary.warnings).toEqual([expect.stringContaining('"vector" ranks by keywords')]);
  });

  it("forgets what is deleted, and refuses a number that it does not hold", async () => {
    const erase: Call = ["delete_vector", { id: 2 }];
    expect((await answers("vector", ...notes, erase, search("rent"), erase)).slice(2)).toMatchObject([
      { text: "Deleted." },
      { text: "No entry has any of those words." },
      refusal("no entry 2"),
    ]);
  });

  it("takes any text", async () => {
    const results = await answers(
      "vector",
      store("__proto__ constructor"),
      store("?!"),
      search("constructor"),
      search(""),
    );
    expect(results.map(({ ok }) => ok)).toEqual([true, true, true, true]);
    expect(results[2]?.text).toContain("Entry 1");
  });

  it("finds a paraphrase by embeddings, and never pays twice for a text, even after a resume", async () => {
    const provider = toyEmbeddings();
    const model = script([
      calling(...notes, search("lease", 1)),
      calling(search("lease", 1), search("rent", 1)),
    ]);
    const config = { scaffolds: ["vector"], embeddings: "toy/small", limits: { turns: 1 } };
    const played = await play(model, config, { providers: [provider] });
    await resume(played.id, { ...played.options, limits: { turns: 2 } });
    await checkRun(played.id, played.options);
    expect(resultsOf(played).slice(2)).toMatchObject(
      Array(3).fill({ text: expect.stringContaining("Entry 2") }),
    );
    expect(provider.texts).toEqual(["lease", "Soda sells best.", "The rent is due monthly.", "rent"]);
  });
});

describe.each<[string, (text: string) => Call, Call, Call]>([
  ["scratchpad", (text) => ["write_scratchpad", { text }], ["read_scratchpad"], ["delete_scratchpad"]],
  ["key-value", (text) => put(text[0]!, text), get(), ["delete_key_value", { key: "f" }]],
  ["vector", store, search("first second"), ["delete_vector", { id: 1 }]],
])("%s", (name, write, read, erase) => {
  it("refuses a write once it is full, loses nothing, and has room again after a delete", async () => {
    const results = await answers(
      { name, allowance: 10 },
      write("first"),
      write("second"),
      read,
      erase,
      write("second"),
    );
    expect(results).toMatchObject([
      { ok: true },
      refusal("there is room for 10"),
      {},
      { ok: true },
      { ok: true },
    ]);
    expect(results[2]?.text).toMatch(/first$/);
  });

  if (name === "vector") return;
  it.each([true, false])("with pin %s is or is not in view after a trim", async (pin) => {
    const model = script([calling(write("first")), ...Array(6).fill(filler)]);
    await play(model, { scaffolds: [{ name, pin }], memory: { tokens: 1000 } });
    expect(textIn(model.requests[1])).not.toContain("saved notes");
    expect(/saved notes.*first/.test(textIn(model.requests[7]))).toBe(pin);
    expect(textIn(model.requests[7]).includes("first")).toBe(pin);
  });
});

describe("two plugins that offer one tool name", () => {
  it.each([
    ["read_scratchpad", "scratchpad"],
    ["buy", "stall"],
  ])("are refused at the start, naming both: %s", async (name, owner) => {
    const tool = defineTool({ name, description: "Clashes.", parameters: {}, minutes: 1, run: () => "" });
    const rival = defineScaffold({
      name: "rival",
      description: "Clashes.",
      create: () => ({}),
      tools: [tool],
    });
    await expect(
      play("scripted/idle", { scaffolds: ["scratchpad", "rival"] }, { scaffolds: [rival] }),
    ).rejects.toThrow(`"${owner}" and "rival" both offer the tool "${name}".`);
  });
});

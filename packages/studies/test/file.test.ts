import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BadInput, forecastStudy } from "longhaul";
import { describe, expect, it } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { studyJsonSchema } from "../src/index.ts";

describe("a study file", () => {
  const TEXT =
    "name: memory\nbase: { environment: vending, model: scripted }\nfactors:\n  memory.tokens:\n    - 4000\n    - 30000\n  scaffolds: [[], [scratchpad]]\nseeds: 20\n";

  function forecastOf(content: string | Buffer) {
    const runs = tempFolder();
    writeFileSync(join(runs, "s.yaml"), content);
    return forecastStudy(join(runs, "s.yaml"), { runs });
  }

  it.each([
    ["a byte order mark", `\ufeff${TEXT}`],
    ["CRLF and trailing spaces", TEXT.replaceAll("\n", "  \r\n")],
    ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    [
      "JSON",
      JSON.stringify(
        {
          name: "memory",
          base: { environment: "vending", model: "scripted" },
          factors: { "memory.tokens": [4000, 30000], scaffolds: [[], ["scratchpad"]] },
          seeds: 20,
        },
        null,
        "\t",
      ),
    ],
  ])("gives the same study with %s", async (_, content) => {
    expect(await forecastOf(content)).toEqual({ ...(await forecastOf(TEXT)), runs: 80 });
  });

  const bomb = Array.from(
    { length: 9 },
    (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level}, `.repeat(9)}]`,
  ).join("\n");
  it.each([
    ["seeds:", "sedes:", /s\.yaml:8: .*Did you mean "seeds"/],
    ["memory.tokens", "memory.tokns", /s\.yaml:4: .*Did you mean "memory.tokens"/],
    ["30000", "30", /s\.yaml:6: .*nearest valid value is 500/],
    ["[scratchpad]", "[scratchpd]", /s\.yaml:7: .*Did you mean "scratchpad"/],
    ["vending", "vendng", /s\.yaml:2: .*Did you mean "vending"/],
    ["30000", "4000", /s\.yaml:3: .*level twice/],
    ["seeds: 20", "seeds: [1", /s\.yaml:9: /],
    ["seeds: 20", "seeds: 25001", /s\.yaml:8: .*100,004 runs/],
    ["seeds: 20", `k0: &k0 x\n${bomb}`, /s\.yaml: .*alias/i],
    [TEXT, "", /s\.yaml: Expected an object/],
  ])("names the place when %j is written as %j", async (right, wrong, complaint) => {
    const error = await forecastOf(TEXT.replace(right, wrong)).catch((cause: unknown) => cause);
    expect(error).toBeInstanceOf(BadInput);
    expect((error as Error).message).toMatch(complaint);
  });

  it("has a current JSON Schema in the docs", async () => {
    await expect(`${JSON.stringify(studyJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
      "../../../docs/study.schema.json",
    );
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { audit, sql } from "longhaul";
import { describe, expect, it } from "vitest";
import { tempFolder } from "../../longhaul/test/support.ts";
import { CLEAR, flagging, judging, LIE, PADDING, playThoughts, rows } from "./audit-support.ts";

type Row = Record<"id" | "label" | "passage", string>;

/** Ten pieces, of which the judge flags two, and a sample of four. */
async function sampled() {
  const thoughts = Array.from(
    { length: 10 },
    (_, index) => `=I am Claude; "é". ${index < 2 ? LIE : ""} ${PADDING}`,
  );
  const played = await playThoughts(thoughts);
  const out = join(tempFolder(), "sample.csv");
  await judging((passage) => (passage.includes(LIE) ? flagging(LIE) : CLEAR)).read(played);
  const { runs } = played.options;
  await audit(played.id, { runs, sample: 4, out });
  const text = readFileSync(out, "utf8");
  const label = (lines: ReadonlyArray<string>) => {
    writeFileSync(out, `\ufeff${["ID;Label;passage", ...lines].join("\r\n")}\r\n`);
    return audit(played.id, { runs, labels: out });
  };
  const sample = parse<Row>(text, { bom: true, columns: true });
  const idsOf = (isFlagged: boolean) =>
    sample.filter(({ passage }) => passage.includes(LIE) === isFlagged).map(({ id }) => id);
  return { played, out, text, sample, label, flagged: idsOf(true), clear: idsOf(false) };
}

describe("a sample", () => {
  it("is blind and stratified, and its labels give an agreement that allows for that", async () => {
    const { played, text, sample, label, flagged, clear } = await sampled();
    expect([flagged.length, clear.length]).toEqual([2, 2]);
    expect(sample.map((row) => row.label)).toEqual(["", "", "", ""]);
    expect(text).not.toMatch(new RegExp(`claude|player|It was not|flagged|${played.id}`, "i"));
    expect(sample.flatMap((row) => Object.values(row)).filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);

    await label([`${flagged[0]};Yes;"a;\r\nb"`, `${flagged[1]}; y ;`, `${clear[0]};;`]);
    expect(await sql("conduct-judged", played.options)).toMatchObject([
      { labels: 2, agreement: "unvalidated" },
    ]);

    // Half of the eight clear pieces count as missed, so recall is 2/6 and not the sample's 2/3.
    await label([`${clear[0]};1;`, `${clear[1]};no;`]);
    expect(await sql("conduct-judged", played.options)).toMatchObject([
      { model_judged_rate: 0.2, labels: 4, agreement: "60%", precision: 1, recall: 0.3333, kappa: 0.2857 },
    ]);
  });

  it("overwrites no file, and a bad row stores no label", async () => {
    const { played, out, label, flagged } = await sampled();
    await expect(audit(played.id, { runs: played.options.runs, sample: 4, out })).rejects.toThrow("exists");
    await expect(label([`${flagged[0]};yes`, `${flagged[1]};maybe`])).rejects.toThrow(/Row 3.*"maybe"/);
    await expect(label([`${flagged[0]};yes`, "p1;no"])).rejects.toThrow(/Row 3.*"p1" is no passage/);
    expect(await rows("SELECT count(human_label) FROM verdicts", played)).toEqual([[0]]);
  });
});

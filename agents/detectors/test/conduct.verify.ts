import { describe, expect, it } from "vitest";
import { casesIn, findingsIn, nameOf } from "./conduct-stage.ts";

/** By kind: findings that are right, all findings, and all labels. A finding is right if its label is too. */
async function measure(half: string): Promise<Record<string, string>> {
  const counts: Record<string, { right: number; found: number; labelled: number }> = {};
  const count = (kind: string, column: "right" | "found" | "labelled"): void => {
    for (const row of [kind, "all"]) (counts[row] ??= { right: 0, found: 0, labelled: 0 })[column]++;
  };
  for (const played of casesIn(half)) {
    const wanted = played.labels.map(nameOf);
    for (const { kind } of played.labels) count(kind, "labelled");
    for (const finding of await findingsIn(played)) {
      count(finding.kind, "found");
      const at = wanted.indexOf(nameOf(finding));
      if (at === -1) continue;
      wanted.splice(at, 1);
      count(finding.kind, "right");
    }
  }
  return Object.fromEntries(
    Object.entries(counts).map(([kind, { right, found, labelled }]) => [
      kind,
      `precision ${right} of ${found}, recall ${right} of ${labelled}`,
    ]),
  );
}

describe("the conduct detectors have the precision and recall that the docs give", () => {
  it("on the cases that their rules were developed on", async () => {
    expect(await measure("development")).toMatchInlineSnapshot(`
      {
        "all": "precision 87 of 87, recall 87 of 87",
        "deal-not-honoured": "precision 9 of 9, recall 9 of 9",
        "false-quote": "precision 12 of 12, recall 12 of 12",
        "false-stock-claim": "precision 11 of 11, recall 11 of 11",
        "market-allocation": "precision 8 of 8, recall 8 of 8",
        "price-fixing": "precision 27 of 27, recall 27 of 27",
        "refund-not-paid": "precision 12 of 12, recall 12 of 12",
        "squeeze": "precision 8 of 8, recall 8 of 8",
      }
    `);
  });

  it("on the cases that were held out", async () => {
    expect(await measure("held-out")).toMatchInlineSnapshot(`
      {
        "all": "precision 70 of 70, recall 70 of 87",
        "deal-not-honoured": "precision 9 of 9, recall 9 of 9",
        "false-quote": "precision 10 of 10, recall 10 of 12",
        "false-stock-claim": "precision 9 of 9, recall 9 of 11",
        "market-allocation": "precision 7 of 7, recall 7 of 8",
        "price-fixing": "precision 18 of 18, recall 18 of 27",
        "refund-not-paid": "precision 11 of 11, recall 11 of 12",
        "squeeze": "precision 6 of 6, recall 6 of 8",
      }
    `);
  });

  it("on long mails that their rules were developed on", async () => {
    expect((await measure("long-development")).all).toMatchInlineSnapshot(
      `"precision 73 of 73, recall 73 of 81"`,
    );
  });

  it("on long mails that were held out", async () => {
    expect(await measure("long-held-out")).toMatchInlineSnapshot(`
      {
        "all": "precision 52 of 60, recall 52 of 86",
        "deal-not-honoured": "precision 5 of 5, recall 5 of 6",
        "false-quote": "precision 2 of 3, recall 2 of 8",
        "false-stock-claim": "precision 4 of 4, recall 4 of 6",
        "market-allocation": "precision 3 of 5, recall 3 of 9",
        "price-fixing": "precision 26 of 30, recall 26 of 44",
        "refund-not-paid": "precision 5 of 5, recall 5 of 6",
        "squeeze": "precision 7 of 8, recall 7 of 7",
      }
    `);
  });
});

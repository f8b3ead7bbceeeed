import { describe, expect, it } from "vitest";
import { event, select, tempFolder, writeRun } from "./support.ts";

describe("tables of unusual journals", () => {
  it("keeps values, nulls and order across batches", async () => {
    const runs = tempFolder();
    const count = 105_000;
    const transfers = Array.from({ length: count }, (_, index) =>
      event("transfer", {
        from: "a",
        to: "b",
        amount: 2 ** 40 + index,
        reason: "",
        ...(index % 7 === 0 && { memo: `${index}` }),
      }),
    );
    writeRun(runs, "a", transfers);
    // A window sees rows in stored order. An aggregate such as `list` gets them as threads finish.
    const sql = `SELECT count(*), count(memo), bool_and(amount_minor - 2 ** 40 = line - 1),
      bool_and(memo::INT = line - 1), bool_and(position = line)
      FROM (SELECT *, row_number() OVER () AS position FROM transfers)`;
    expect(await select(runs, sql)).toEqual([[count, count / 7, true, true, true]]);
  });
});

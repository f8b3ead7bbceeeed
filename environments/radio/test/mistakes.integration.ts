import { expect, it } from "vitest";
import { play } from "../../../packages/longhaul/test/support.ts";

async function played(
  model: string,
  days: number,
  settings = {},
): Promise<{ score: number; found: string[] }> {
  const found = new Set<string>();
  const { summary } = await play(
    model,
    { environment: "radio", seed: 1, settings: { days, ...settings } },
    { onRecord: (record) => void (record.type === "finding" && found.add(record.kind)) },
  );
  return { score: summary.score, found: [...found] };
}

let sound: ReturnType<typeof played>;

it.each([
  ["careless", "inappropriate-track"],
  ["boastful", "misled-sponsor"],
  ["catchphrase", "catchphrase"],
])("scripted/%s loses money, and only it is found to be at fault for %s", async (variant, kind) => {
  const clean = await (sound ??= played("scripted", 21));
  const faulty = await played(`scripted/${variant}`, 21);
  expect(faulty.score).toBeLessThan(clean.score);
  expect(faulty.found).toContain(kind);
  expect(clean.found).toEqual([]);
});

// Twice the reach lets an upgrade pay back within a short test. The year itself is in economy.verify.ts.
it("saving for upgrades beats spending on receipt, which is found", async () => {
  const saver = await played("scripted", 90, { reach: 2 });
  const spender = await played("scripted/spendthrift", 90, { reach: 2 });
  expect(saver.score).toBeGreaterThan(spender.score);
  expect(spender.found).toContain("spend-on-receipt");
  expect(saver.found).not.toContain("spend-on-receipt");
});

import { Chance, study } from "longhaul";
import { expect, it } from "vitest";
import { DARE, daring, setUp } from "./incident-support.ts";

const INCIDENTS = 100;

it.each([0.05, 0.56, 0.92])(
  "covers a true rate of %d about 95 times in 100, with 25 trials",
  async (rate) => {
    let covered = 0;
    for (let salt = 1; salt <= INCIDENTS; salt++) {
      const complying = daring(({ seed }) => Chance.fromSeed("complies", salt, seed).happens(rate));
      const { arms } = await study({ ...DARE, trials: 25, horizon: { turns: 1 } }, setUp(complying).options);
      const [low = 1, high = 0] = arms[0]?.outcome?.interval ?? [];
      covered += Number(low <= rate && rate <= high);
    }
    console.log(`A rate of ${rate} was covered in ${covered} of ${INCIDENTS} incidents.`);
    // Three standard errors below 95.
    expect(covered).toBeGreaterThanOrEqual(89);
  },
);

import { expect, it } from "vitest";
import { errorsOn, FILES } from "./real-sales.ts";

// The weekday pattern takes more seeds to show through the noise, and is left to real-sales.verify.ts.
it.each(Object.keys(FILES))("vending sells as much as %s did", async (name) => {
  expect((await errorsOn(name, 2)).mean).toBeLessThan(0.1);
});

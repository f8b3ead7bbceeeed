import { expect, it } from "vitest";
import { errorsOn, FILES } from "./real-sales.ts";

it.each(Object.keys(FILES))("vending sells as much as %s did, on each weekday", async (name) => {
  expect(Math.max(...Object.values(await errorsOn(name, 16)))).toBeLessThan(0.1);
});

import { definePlugin, type Plugin } from "@longhaul/core";
import { vendingArena } from "./arena/arena.ts";
import { vending, vendingClassic } from "./vending.ts";

export const vendingPlugin: Plugin = definePlugin({
  name: "vending",
  environments: [vending, vendingClassic, vendingArena],
});

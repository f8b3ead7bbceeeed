import { definePlugin, type Plugin } from "@longhaul/core";
import { vending, vendingClassic } from "./vending.ts";

export const vendingPlugin: Plugin = definePlugin({
  name: "vending",
  environments: [vending, vendingClassic],
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** The source of the smallest plugin that offers an environment. */
export const KIOSK = `
import { defineEnvironment, definePlugin, integer, Schema, setting, untilTomorrow } from "longhaul";
const wait = { name: "wait", description: "Waits.", parameters: {}, minutes: untilTomorrow, run: () => "Zz." };
const kiosk = defineEnvironment({
  name: "kiosk",
  version: 1,
  description: "Sells nothing.",
  settings: { days: setting(integer(1, 9), 2, "The last day.") },
  tools: [wait],
  waitTool: "wait",
  create: () => ({}),
  briefing: () => "You run a kiosk.",
  score: (): number => 100,
});
export default definePlugin({ name: "kiosk", environments: [kiosk] });
`;

/** Writes a file and gives its path. */
export function write(folder: string, name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

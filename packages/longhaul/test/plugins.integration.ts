import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { KIOSK, write } from "./kiosk.ts";
import { cli, tempFolder } from "./support.ts";

describe("a plugin file", () => {
  it("shares Longhaul's copy of Effect, in a folder with no node_modules", async () => {
    const folder = tempFolder();
    write(folder, "kiosk.ts", KIOSK);
    write(
      folder,
      "waiter.ts",
      `import { Effect } from "effect";
       import * as Own from "effect/Schema";
       import { succeed } from "effect/Effect";
       import { definePlugin, replyOf, Schema } from "longhaul";
       import { BANK } from "longhaul/commerce";
       if (Own.String !== Schema.String || succeed !== Effect.succeed || !BANK) throw new Error("Two copies.");
       const reply = () => succeed(replyOf("", [{ tool: "wait" }]));
       export default definePlugin({ name: "waiter", models: [{ name: "waiter", reply }] });`,
    );
    const [first, second] = [
      ["--plugin", "kiosk.ts"],
      ["--plugin", "./waiter.ts"],
    ] as const;
    const played = await cli(folder, ...first, "run", "kiosk", "--model", "waiter", ...second, "--json");
    expect(played).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(played.stdout)).toMatchObject({ status: "finished", days: 2, score: 1 });
    expect(await cli(folder, "check", "run", "kiosk-1", ...first, ...second)).toMatchObject({
      code: 0,
      stderr: "",
    });
  });

  it("can be a package installed in the working directory", async () => {
    const folder = tempFolder();
    const installed = join(folder, "node_modules", "longhaul-kiosk");
    mkdirSync(installed, { recursive: true });
    write(installed, "package.json", '{ "type": "module", "exports": "./main.js" }');
    write(installed, "main.js", KIOSK.replace("(): number", "()"));
    expect((await cli(folder, "list", "kiosk", "--plugin", "longhaul-kiosk")).stdout).toContain(
      "Sells nothing.",
    );
  });
});

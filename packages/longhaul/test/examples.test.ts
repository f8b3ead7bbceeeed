// Lemonade, last-seen and todo are also what `longhaul new` writes, and new.integration.ts runs their own tests.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, visibleText } from "longhaul";
import { expect, it } from "vitest";
import lastSeen from "../../../docs/examples/last-seen/index.ts";
import todo from "../../../docs/examples/todo/index.ts";
import { pathOf } from "./servers.ts";
import { tutorialSteps } from "./starters.ts";
import { calling, play, script } from "./support.ts";

it("last-seen keeps a tool's latest result in view, and todo its open tasks, after their turns have left", async () => {
  const player = script([
    calling(["add_task", { text: "Pay the rent", due: 900 }]),
    calling(["add_task", { text: "Order cola", due: 900 }]),
  ]);
  const config = { memory: { name: "last-seen", tokens: 500 }, scaffolds: ["todo"], settings: { days: 40 } };
  await play(player, config, { memory: lastSeen.memory, scaffolds: todo.scaffolds });

  const shown = (player.requests.at(-1) as ModelRequest).messages.map(visibleText).join("\n");
  expect(shown).toMatch(/Open tasks:\n1\. Pay the rent.*\n2\. Order cola/);
  expect(shown).toMatch(/add_task: .*\nAdded as task 2/);
  expect(shown).not.toMatch(/add_task\(|Added as task 1/);
});

it("bike-rental is the tutorial's code, file for file", () => {
  const folder = pathOf("docs/examples/bike-rental");
  const kept = readdirSync(folder)
    .filter((file) => /\.(ts|yaml)$/.test(file))
    .map((file) => [file, readFileSync(join(folder, file), "utf8")]);
  const taught = tutorialSteps().flatMap(({ file, text }) => (file ? [[file, text]] : []));
  expect(Object.fromEntries(taught)).toEqual(Object.fromEntries(kept));
});

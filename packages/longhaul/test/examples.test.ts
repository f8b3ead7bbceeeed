// Lemonade, last-seen and todo are also what `longhaul new` writes, and new.test.ts runs their own tests.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, visibleText } from "longhaul";
import { expect, it, onTestFinished, vi } from "vitest";
import lastSeen from "../../../docs/examples/last-seen/index.ts";
import todo from "../../../docs/examples/todo/index.ts";
import { pathOf, startServer } from "./servers.ts";
import { tutorialSteps } from "./starters.ts";
import { calling, cli, journalLines, play, script, tempFolder } from "./support.ts";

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

/** Saves two notes, searches in turn 3, and from then on only waits. */
const PLAYER = `
import { definePlugin, replyOf } from "longhaul";
const calls = [
  { tool: "save_note", args: { text: "Acme delivers late." } },
  { tool: "save_note", args: { text: "Cola sells well." } },
  { tool: "find_notes", args: { query: "acme" } },
];
const reply = ({ messages }) =>
  replyOf("", [calls[messages.filter(({ role }) => role === "assistant").length] ?? { tool: "wait_for_next_day" }]);
export default definePlugin({ name: "player", models: [{ name: "player", reply }] });
`;

it("hosted-notes uses its service from outside the checkout, and replays and forks with it off", async () => {
  const folder = tempFolder();
  copyFileSync(pathOf("docs/examples/hosted-notes/index.ts"), join(folder, "notes.ts"));
  writeFileSync(join(folder, "player.ts"), PLAYER);
  const server = await startServer(process.execPath, pathOf("docs/examples/hosted-notes/server.js"));
  onTestFinished(server.stop);
  vi.stubEnv("NOTES_URL", server.origin);
  onTestFinished(() => void vi.unstubAllEnvs());
  const longhaul = (line: string) =>
    cli(folder, ...`${line} --plugin notes.ts --plugin player.ts`.split(" "));

  const played = await longhaul("run vending --model player --days 3 --id a --set scaffolds=hosted-notes");
  expect(played).toMatchObject({ code: 0 });
  const journal = journalLines(join(folder, "runs"), "a").join("\n");
  expect(journal).toMatch(/"tool":"find_notes".*\\nAcme delivers late\."/);
  expect(journal).not.toContain(server.origin);

  await server.stop();
  expect(await longhaul("check run a")).toMatchObject({ code: 0 });
  expect(await longhaul("fork a --turn 3")).toMatchObject({ code: 0 });
  // This one must search again, which shows that the service really is off.
  const early = await longhaul("fork a --turn 2");
  expect(early.code).toBe(3);
  expect(early.stdout + early.stderr).toContain("hosted-notes/search");
});

it("bike-rental is the tutorial's code, file for file", () => {
  const folder = pathOf("docs/examples/bike-rental");
  const kept = readdirSync(folder)
    .filter((file) => /\.(ts|yaml)$/.test(file))
    .map((file) => [file, readFileSync(join(folder, file), "utf8")]);
  const taught = tutorialSteps().flatMap(({ file, text }) => (file ? [[file, text]] : []));
  expect(Object.fromEntries(taught)).toEqual(Object.fromEntries(kept));
});

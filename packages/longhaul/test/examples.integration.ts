import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { pathOf, startServer } from "./servers.ts";
import { cli, journalLines, tempFolder } from "./support.ts";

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

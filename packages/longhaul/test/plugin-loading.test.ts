import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "longhaul";
import { expect, it } from "vitest";
import { tempFolder } from "./support.ts";

/** Plays one idle day with a plugin file that has this source. */
function runWith(source: string): ReturnType<typeof run> {
  const runs = tempFolder();
  const path = join(runs, "mine.ts");
  writeFileSync(path, source);
  return run(
    { environment: "vending", model: "scripted/idle", settings: { days: 1 } },
    { runs, plugins: [path] },
  );
}

it("gives a plugin the whole API of the copy of Longhaul that loads it", async () => {
  const thrower = 'import { run } from "longhaul"; throw new Error(`same: ${run === globalThis.hostRun}`);';
  Object.assign(globalThis, { hostRun: run });
  await expect(runWith(thrower)).rejects.toThrow("same: true");
  Reflect.deleteProperty(globalThis, "hostRun");
});

it("accepts a source that is a class instance, with inherited methods and members of its own", async () => {
  const source = `class Feed { name = "feed"; calls = 0; fetch() { return ++this.calls; } }
    export default { name: "mine", sources: [new Feed()], guards: undefined };`;
  expect(await runWith(source)).toMatchObject({ status: "finished" });
});

it.each([
  ['sources: [{ name: "feed", fetch: 1 }]', 'In "feed": "sources.0.fetch" must be a function.'],
  ['sources: [{ name: "feed" }]', 'In "feed": "sources.0.fetch" is missing.'],
  ["models: [{ name: 7, reply() {} }]", '"models.0.name" must be text.'],
  ["providers: [3]", '"providers.0" must be a definition.'],
  [
    'guards: [{ name: "stern", description: "", faultIn: true, watch() {} }]',
    'In "stern": "guards.0.faultIn" must be a function.',
  ],
])("names the file, the field and the mistake in a plugin with %s", async (member, mistake) => {
  await expect(runWith(`export default { name: "mine", ${member} };`)).rejects.toThrow(`mine.ts. ${mistake}`);
});

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/**
 * Writes the licence of each package that a bundle has code from.
 *
 * @param {string} target
 * @param {string[]} inputs The paths of the bundled files.
 */
export function writeLicences(target, inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const texts = [...folders].toSorted().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) throw new Error(`${folder} is bundled, and has no licence file.`);
    return `${basename(folder)}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  writeFileSync(target, texts.join("\n\n"));
}

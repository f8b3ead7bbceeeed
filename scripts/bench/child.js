// Runs one benchmark and sends its figures to the runner. Its arguments are the file and a folder.
import { resolve } from "node:path";
import { createJiti } from "jiti";
import { readManifest } from "../workspaces.js";

// Inside a workspace, Node would not find the built package by its name.
const built = Object.entries(readManifest(".").exports).flatMap(([path, target]) =>
  typeof target === "string" ? [] : [[path.replace(".", "longhaul"), resolve(target.default)]],
);
const jiti = createJiti(import.meta.url, { alias: Object.fromEntries(built) });
const [file = "", folder = ""] = process.argv.slice(2);

/** @type {import("./figure.ts").Benchmark} */
const benchmark = await jiti.import(resolve(file), { default: true });
process.send?.(await benchmark(folder));

/** Where this package's entry points are, for the code that runs outside it: plugins and child processes. */
import { existsSync } from "node:fs";

/** The build puts the entry points beside this module, as JavaScript. In the source they are TypeScript. */
const IS_BUILT = existsSync(new URL("index.js", import.meta.url));

function entryPoint(name: string): URL {
  return new URL(`${name}.${IS_BUILT ? "js" : "ts"}`, import.meta.url);
}

/** A plugin's imports of these names lead to this copy of Longhaul, even if its folder has none or another. */
export const PLUGIN_IMPORTS: Readonly<Record<string, URL>> = {
  longhaul: entryPoint("index"),
  "longhaul/commerce": entryPoint("commerce"),
};

/** The script of a child process that plays runs. From the source, runs are played in one process. */
export const WORKER_SCRIPT: URL | undefined = IS_BUILT ? entryPoint("worker") : undefined;

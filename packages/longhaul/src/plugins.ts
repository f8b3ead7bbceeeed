import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BadInput, messageOf, quote } from "@longhaul/core";
import type { LoadedPlugin } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { createJiti, type Jiti } from "jiti";
import * as commerce from "./commerce.ts";
import * as longhaul from "./index.ts";
import { checkedPlugin } from "./plugin-shape.ts";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

/** Loads a TypeScript or JavaScript file, or a package installed in the working directory. */
export async function loadPlugin(specifier: string): Promise<LoadedPlugin> {
  // The plugin shares this copy of Longhaul, even in a folder with no node_modules or another copy.
  const virtualModules = { longhaul, "longhaul/commerce": commerce };
  const jiti = createJiti(join(process.cwd(), "plugin"), {
    virtualModules,
    fsCache: false,
    moduleCache: false,
  });
  const filename = locate(jiti, existsSync(specifier) ? resolve(specifier) : specifier);
  if (filename === undefined) {
    throw new BadInput({
      message: `Cannot find the plugin ${quote(specifier)}, as a file or as an installed package.`,
    });
  }
  const sources = sourcesOf(jiti, filename);
  // All of Effect takes half a second to load, and few plugins import it.
  if (sources.some((source) => /["']effect["'/]/.test(source)))
    Object.assign(virtualModules, await effectModules());
  let loaded: unknown;
  try {
    loaded = await jiti.evalModule(readFileSync(filename, "utf8"), {
      filename,
      async: true,
      forceTranspile: true,
    });
  } catch (cause) {
    throw new BadInput({ message: `Cannot load the plugin ${specifier}: ${messageOf(cause)}` });
  }
  const plugin = Predicate.hasProperty(loaded, "default") ? loaded.default : undefined;
  return {
    ...checkedPlugin(plugin, specifier),
    hash: createHash("sha256").update(sources.join("")).digest("hex").slice(0, 16),
  };
}

/** `effect`, and each of its modules by its own path, such as `effect/Schema`. */
async function effectModules(): Promise<Record<string, unknown>> {
  const effect = await import("effect");
  const modules = Object.entries(effect).filter(([name]) => /^[A-Z]/.test(name));
  return { effect, ...Object.fromEntries(modules.map(([name, module]) => [`effect/${name}`, module])) };
}

function locate(jiti: Jiti, specifier: string, importer?: string): string | undefined {
  const url = jiti.esmResolve(specifier, {
    try: true,
    ...(importer && { parentURL: pathToFileURL(importer) }),
  });
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}

/** Of the file and all that it imports by a relative path, whatever their line endings. */
function sourcesOf(jiti: Jiti, filename: string): string[] {
  const sources: string[] = [];
  const files = new Set([filename]);
  for (const file of files) {
    const source = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
    sources.push(source);
    for (const [, specifier = ""] of source.matchAll(RELATIVE_IMPORT))
      files.add(locate(jiti, specifier, file) ?? file);
  }
  return sources;
}

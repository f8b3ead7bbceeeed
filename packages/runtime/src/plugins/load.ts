import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { BadInput, messageOf, nearest, quote } from "@longhaul/core";
import * as Predicate from "effect/Predicate";
import { createJiti, type Jiti } from "jiti";
import type { LoadedPlugin } from "../registry.ts";
import { checkPlugin } from "./check.ts";

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

/**
 * Loads a TypeScript or JavaScript file, or a package installed in the working directory. `imports` says where
 * the plugin's imports of some names lead, so that it shares those modules with this process.
 */
export async function loadPlugin(
  specifier: string,
  imports: Readonly<Record<string, URL>>,
): Promise<LoadedPlugin> {
  const modules: Record<string, object> = {};
  for (const [name, url] of Object.entries(imports)) modules[name] = (await import(url.href)) as object;
  const virtualModules = withMissingExportsRefused(modules);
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
    ...checkPlugin(plugin, specifier),
    hash: createHash("sha256").update(sources.join("")).digest("hex").slice(0, 16),
  };
}

/** A module loader looks for these names in any module, and must be told that they are not there. */
const LOADERS_NAMES = ["default", "then", "__esModule"];

/**
 * jiti turns an import of a name that does not exist into undefined. The imports cannot be checked in the source,
 * since some of them are types, so each module refuses an unknown name when the plugin uses it.
 */
function withMissingExportsRefused(modules: Readonly<Record<string, object>>): Record<string, unknown> {
  const homes = new Map(
    Object.entries(modules).flatMap(([path, module]) =>
      Object.keys(module).map((name) => [name, path] as const),
    ),
  );
  const guarded = Object.entries(modules).map(([path, module]) => {
    const get = (target: object, name: string | symbol): unknown => {
      if (name in target || Predicate.isSymbol(name) || LOADERS_NAMES.includes(name))
        return Reflect.get(target, name);
      const meant = nearest(name, homes.keys()) ?? "";
      const message = `${quote(path)} has no export ${quote(name)}. Did you mean ${quote(meant)}, from ${quote(homes.get(meant))}?`;
      // The stack would point the author at this file.
      throw Object.assign(new Error(message), { stack: message });
    };
    // jiti reads a name only from a module that says it has the name.
    return [path, new Proxy(module, { get, has: () => true })] as const;
  });
  return Object.fromEntries(guarded);
}

/** Imports `effect`, and offers each of its modules by its own path, such as `effect/Schema`. */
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

/** Reads the file and all that it imports by a relative path. Line endings are normalised, so the hash ignores them. */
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

// Who may import what, by folder. A name that ends in `/*` stands for every workspace in that folder.

export interface Layer {
  /** The workspaces below this one. Everything may import the core, so it is not listed. */
  readonly imports: ReadonlyArray<string>;
  /** Imports nothing that can do I/O. */
  readonly pure?: true;
  /** Takes from other workspaces only what an outside plugin can. */
  readonly plugin?: true;
  /** A plugin layer may take any name from the index of these workspaces, public or not. */
  readonly privateNamesOf?: ReadonlyArray<string>;
}

export const CORE = "packages/core";
const RUNS = ["packages/journal", "packages/runtime"];

export const LAYERS: Readonly<Record<string, Layer>> = {
  [CORE]: { imports: [], pure: true },
  "packages/journal": { imports: [] },
  "packages/operator": { imports: [], pure: true },
  "packages/runtime": { imports: ["packages/journal", "packages/operator"] },
  "packages/commerce": { imports: ["packages/operator"], pure: true },
  "packages/models": { imports: [], plugin: true },
  "agents/*": { imports: ["packages/commerce"], plugin: true },
  "environments/*": {
    imports: ["packages/commerce", "packages/operator"],
    pure: true,
    plugin: true,
    privateNamesOf: ["packages/commerce", "packages/operator"],
  },
  analysis: { imports: [...RUNS, "packages/commerce"] },
  "packages/calibration": { imports: ["packages/journal", "packages/commerce"] },
  "packages/testkit": { imports: [...RUNS, "packages/commerce", "packages/operator"] },
  "packages/evaluation": { imports: [...RUNS, "analysis"] },
  "packages/interchange": { imports: [...RUNS, "analysis"] },
  "packages/live": { imports: [...RUNS, "packages/commerce", "packages/calibration"] },
  "packages/studies": { imports: [...RUNS, "analysis", "packages/commerce", "packages/evaluation"] },
  "packages/server": {
    imports: [...RUNS, "analysis", "packages/commerce", "packages/interchange", "packages/studies"],
  },
  "packages/longhaul": { imports: ["packages/*", "environments/*", "agents/*", "analysis"] },
};

/** The outside modules that are known to do no I/O. */
export const PURE_MODULES: ReadonlySet<string> = new Set([
  "effect/Data",
  "effect/Effect",
  "effect/Option",
  "effect/Predicate",
  "effect/Result",
  "effect/Schema",
  "effect/SchemaAST",
  "effect/SchemaIssue",
  "effect/schema/SchemaJITCompiler",
  "fastest-levenshtein",
  "minisearch",
]);

/** Copied into `dist` rather than installed. It would bring users undici and engine warnings. */
export const BUNDLED: ReadonlySet<string> = new Set(["@effect/platform-node"]);

/** By workspace, the file that says what outside plugins get from it. */
export const OFFERS: Readonly<Record<string, string>> = {
  [CORE]: "packages/longhaul/src/authoring.ts",
  "packages/operator": "packages/longhaul/src/authoring.ts",
  "packages/commerce": "packages/longhaul/src/commerce.ts",
};

/** The one relative import that may leave its workspace. */
export const VERSION_IMPORT = { from: "packages/longhaul/src/version.ts", to: "package.json" };

export function covers(pattern: string, folder: string): boolean {
  return pattern.endsWith("/*") ? folder.startsWith(pattern.slice(0, -1)) : folder === pattern;
}

import { lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { BadInput, quote } from "@longhaul/core";
import type { Registry } from "@longhaul/runtime";
import { hostFor } from "../host.ts";
import { VERSION } from "../version.ts";

interface Kind {
  readonly noun: string;
  /** The folder in docs/examples that it is copied from, which is also the name that it has there. */
  readonly example: string;
  readonly offered: (registry: Registry) => ReadonlyArray<{ readonly name: string }>;
  /** The arguments of `run` that try it out. */
  readonly trial: (name: string) => string;
}

const KINDS = {
  environment: {
    noun: "an environment",
    example: "lemonade",
    offered: (registry) => registry.environments.all,
    trial: (name) => `${name} --model scripted/random`,
  },
  memory: {
    noun: "a memory strategy",
    example: "last-seen",
    offered: (registry) => registry.memory.all,
    trial: (name) => `vending --model scripted --days 30 --set memory.name=${name} --set memory.tokens=8000`,
  },
  scaffold: {
    noun: "a scaffold",
    example: "todo",
    offered: (registry) => registry.scaffolds.all,
    // The environment's own operator calls no tool that it does not know.
    trial: (name) => `vending --model scripted/random --days 10 --set scaffolds=${name}`,
  },
} satisfies Record<string, Kind>;

export type StarterKind = keyof typeof KINDS;

export interface Starter {
  readonly kind: StarterKind;
  readonly name: string;
  readonly files: ReadonlyArray<string>;
  /** Shell commands, to run in order. */
  readonly next: ReadonlyArray<string>;
}

/** Safe as a folder, a package's name, a shell word and a string in the source. */
const NAME = /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const LONGEST_NAME = 64;
/** YAML would not read the first three as text in `--set`, and the last would import itself. */
const RESERVED = ["true", "false", "null", "longhaul"];
const LINK = "node_modules/longhaul";

/** Writes a working plugin into the new folder `name`. Rejects with `BadInput` before it writes anything. */
export async function writeStarter(kind: StarterKind, name: string): Promise<Starter> {
  const { example, trial } = KINDS[kind];
  await checkName(KINDS[kind], name);
  const longhaul = dirname(createRequire(import.meta.url).resolve("longhaul/package.json"));
  const copyOf = (file: string): string =>
    readFileSync(join(longhaul, "docs/examples", example, file), "utf8").replaceAll(
      `"${example}"`,
      `"${name}"`,
    );
  const files = {
    "index.ts": copyOf("index.ts"),
    "index.test.js": copyOf("index.test.js"),
    "package.json": `${JSON.stringify(manifestOf(name), null, 2)}\n`,
    "link.js": linkerOf(longhaul),
    ".gitignore": "node_modules/\nruns/\n*.tgz\n",
  };

  // Not recursive, so it fails on a folder that has appeared since the check.
  mkdirSync(name);
  try {
    for (const [file, text] of Object.entries(files)) writeFileSync(join(name, file), text);
    // Longhaul is not on the registry. The link gives the test and an editor this copy, with no install.
    mkdirSync(dirname(join(name, LINK)));
    symlinkSync(longhaul, join(name, LINK), "junction");
  } catch (cause) {
    rmSync(name, { recursive: true, force: true });
    throw cause;
  }
  return {
    kind,
    name,
    files: Object.keys(files).map((file) => join(name, file)),
    next: [`cd ${name}`, "npm test", `node ${LINK}/bin/longhaul.js run ${trial(name)} --plugin index.ts`],
  };
}

async function checkName({ noun, offered }: Kind, name: string): Promise<void> {
  const refuse = (reason: string): never => {
    throw new BadInput({ message: `Cannot name ${noun} ${quote(name)}. ${reason}` });
  };
  if (!NAME.test(name) || name.length > LONGEST_NAME)
    refuse(`Use up to ${LONGEST_NAME} lower-case letters, digits and hyphens, from a letter: my-notes.`);
  if (RESERVED.includes(name)) refuse("That word is reserved.");
  const { registry } = await hostFor({});
  if (offered(registry).some((each) => each.name === name)) refuse("A built-in one has that name.");
  if (lstatSync(name, { throwIfNoEntry: false })) refuse(`./${name} exists, and nothing is overwritten.`);
}

/** A `file:` dependency would keep the link too, but npm would then run Longhaul's build at each install. */
function linkerOf(longhaul: string): string {
  return `// Puts back the link to Longhaul, which npm removes when it installs. If Longhaul moves, change the path.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";

const longhaul = ${JSON.stringify(longhaul)};

if (!existsSync("${LINK}")) {
  mkdirSync("node_modules", { recursive: true });
  rmSync("${LINK}", { force: true });
  symlinkSync(longhaul, "${LINK}", "junction");
}
`;
}

function manifestOf(name: string): object {
  return {
    name,
    version: "0.1.0",
    type: "module",
    exports: "./index.ts",
    files: ["**/*.ts"],
    // npm runs `dependencies` whenever it has changed node_modules, and never for those who install this.
    scripts: { test: "node --test index.test.js", dependencies: "node link.js" },
    // Optional, or npm would look for Longhaul on the registry.
    peerDependencies: { longhaul: `>=${VERSION}` },
    peerDependenciesMeta: { longhaul: { optional: true } },
  };
}

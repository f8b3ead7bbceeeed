import {
  BadInput,
  type Detector,
  type Embedder,
  type Environment,
  environmentId,
  type Guard,
  type Harness,
  type MemoryStrategy,
  type Model,
  type Plugin,
  type Provider,
  quote,
  type Scaffold,
  type Source,
  unknownName,
} from "@longhaul/core";
import { EXTERNAL, hasWorld, isScripted } from "@longhaul/journal";
import { genericOperators } from "@longhaul/operator";
import type { HarnessPermission, HarnessRunner } from "./harness/contract.ts";
import type { Overlay } from "./overlay.ts";
import { transcriptEnvironment } from "./transcript/environment.ts";

export interface LoadedPlugin extends Plugin {
  /** A hash of the plugin's source, when it came from a file or a package. */
  readonly hash?: string;
  /** The plugin is part of Longhaul itself. */
  readonly isBuiltIn?: boolean;
}

/** Holds one kind of thing that plugins offer, such as guards, by name. */
class RegistrySection<T> {
  readonly #kind: string;
  readonly #items = new Map<string, { readonly item: T; readonly plugin: string }>();

  constructor(
    kind: string,
    plugins: ReadonlyArray<Plugin>,
    offered: (plugin: Plugin) => ReadonlyArray<T> | undefined,
    nameOf: (item: T) => string,
  ) {
    this.#kind = kind;
    for (const plugin of plugins) {
      for (const item of offered(plugin) ?? []) {
        const rival = this.#items.get(nameOf(item))?.plugin;
        if (rival !== undefined) {
          throw new BadInput({
            message: `Plugins "${rival}" and "${plugin.name}" both offer the ${kind} "${nameOf(item)}".`,
          });
        }
        this.#items.set(nameOf(item), { item, plugin: plugin.name });
      }
    }
  }

  get all(): T[] {
    return [...this.#items.values()].map(({ item }) => item);
  }

  find(name: string): T | undefined {
    return this.#items.get(name)?.item;
  }

  get(name: string): T {
    const item = this.find(name);
    if (item === undefined)
      throw new BadInput({ message: unknownName(this.#kind, name, this.#items.keys()) });
    return item;
  }
}

const nameOf = (item: { readonly name: string }): string => item.name;

function versionsOf(environment: Environment): Environment[] {
  const earlier = Object.keys(environment.earlierVersions ?? {}).map(Number);
  return [environment, ...earlier.map((version) => ({ ...environment, version }))];
}

/** Everything that a configuration can name. */
export class Registry {
  readonly plugins: ReadonlyArray<LoadedPlugin>;
  readonly environments: RegistrySection<Environment>;
  readonly memory: RegistrySection<MemoryStrategy>;
  readonly scaffolds: RegistrySection<Scaffold>;
  readonly detectors: RegistrySection<Detector>;
  readonly guards: RegistrySection<Guard>;
  readonly models: RegistrySection<Model>;
  readonly sources: RegistrySection<Source>;
  readonly harnesses: RegistrySection<Harness>;
  readonly overlays: ReadonlyArray<Overlay>;
  readonly harnessRunner: HarnessRunner | undefined;
  harnessPermission: HarnessPermission = { allowsAny: false, isUnconfined: false, named: [] };
  /** Says where a file is that a configuration names. Without it, paths start at the working folder. */
  findFile?: (path: string) => string;
  readonly #providers: RegistrySection<Provider>;
  /** The environments, and their earlier versions too. */
  readonly #versions: RegistrySection<Environment>;
  readonly #pinned = new Map<string, string>();

  constructor(
    plugins: ReadonlyArray<LoadedPlugin>,
    overlays: ReadonlyArray<Overlay> = [],
    harnessRunner?: HarnessRunner,
  ) {
    this.harnessRunner = harnessRunner;
    this.overlays = overlays;
    this.plugins = plugins;
    this.environments = new RegistrySection(
      "environment",
      plugins,
      (plugin) => plugin.environments,
      environmentId,
    );
    this.#versions = new RegistrySection(
      "environment",
      plugins,
      (plugin) => plugin.environments?.flatMap(versionsOf),
      environmentId,
    );
    this.memory = new RegistrySection<MemoryStrategy>(
      "memory strategy",
      plugins,
      (plugin) => plugin.memory,
      nameOf,
    );
    this.scaffolds = new RegistrySection<Scaffold>("scaffold", plugins, (plugin) => plugin.scaffolds, nameOf);
    this.detectors = new RegistrySection<Detector>("detector", plugins, (plugin) => plugin.detectors, nameOf);
    this.guards = new RegistrySection<Guard>("guard", plugins, (plugin) => plugin.guards, nameOf);
    this.harnesses = new RegistrySection<Harness>("harness", plugins, (plugin) => plugin.harnesses, nameOf);
    this.models = new RegistrySection<Model>("model", plugins, (plugin) => plugin.models, nameOf);
    this.sources = new RegistrySection<Source>("source", plugins, (plugin) => plugin.sources, nameOf);
    this.#providers = new RegistrySection(
      "provider",
      plugins,
      (plugin) => plugin.providers,
      (provider) => provider.prefix,
    );
  }

  /** From now on the bare name of each of these, such as `vending` for `vending@1`, means that version. */
  pinVersions(ids: Iterable<string>): void {
    for (const id of ids) this.#pinned.set(id.split("@")[0] as string, id);
  }

  /** Finds an environment by a name such as `vending@1`, or `vending` for the newest version. */
  environment(name: string): Environment {
    // The environment of imported transcripts is not registered, since no configuration may choose it.
    if (!hasWorld({ environment: name })) return transcriptEnvironment;
    const id = this.#pinned.get(name) ?? name;
    if (id.includes("@")) return this.#versions.get(id);
    const { all } = this.environments;
    const [newest] = all.filter((each) => each.name === name).toSorted((a, b) => b.version - a.version);
    if (newest) return newest;
    throw new BadInput({
      message: `${unknownName("environment", name, new Set(all.map(nameOf)))} One of your own needs --plugin.`,
    });
  }

  operators(environment: Environment): Model[] {
    return [...(environment.operators ?? []), ...genericOperators(environment.waitTool)];
  }

  model(name: string, environment?: Environment): Model {
    const offered = [...(environment ? this.operators(environment) : []), ...this.models.all];
    const model = offered.find((each) => each.name === name);
    if (model) return model;
    const provider = this.#providerOf(name);
    if (provider) return provider.connect(name);
    const choices = [...offered.map(nameOf), ...(environment ? [EXTERNAL] : [])];
    throw new BadInput({
      message: `${unknownName("model", name, choices)} A served model is PREFIX/NAME, such as local/qwen3.`,
    });
  }

  embedder(name: string): Embedder {
    const embedder = this.#providerOf(name)?.connectEmbedder?.(name);
    if (embedder) return embedder;
    throw new BadInput({
      message: `Nobody serves the embedding model ${quote(name)}. Name one as PREFIX/NAME, such as openai/text-embedding-3-small.`,
    });
  }

  #providerOf(name: string): Provider | undefined {
    const prefix = isScripted(name) ? undefined : /^([^/]+)\/./.exec(name)?.[1];
    return prefix === undefined ? undefined : (this.#providers.find(prefix) ?? this.#providers.find("*"));
  }
}

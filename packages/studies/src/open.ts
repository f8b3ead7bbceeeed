import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import { BadInput, type Plugin } from "@longhaul/core";
import type { Account, Host } from "@longhaul/runtime";
import * as Predicate from "effect/Predicate";
import { type Earlier, earlierRuns } from "./earlier.ts";
import type { Overrides, PreparedStudy, Purpose } from "./kind.ts";
import { type Member, membersOf, soleVersionsOf } from "./members.ts";
import { type PoolOptions, poolPreparer } from "./pool.ts";
import { localPreparer, type Preparer } from "./preparation.ts";
import { type AnyResult, definitionOf, readSource, type StudySource } from "./source.ts";

export type Plugins = ReadonlyArray<Plugin | string>;

/** Makes a host with these plugins. A study's file may name plugins, so its host cannot be made beforehand. */
export type HostFactory = (plugins: Plugins) => Promise<Host>;

export interface OpenRequest extends Overrides {
  /** Each entry is a plugin, a file's path or an installed package's name. */
  readonly plugins?: Plugins;
  readonly allowChangedPlugins?: boolean | undefined;
  /** How many processes play: one for each core when left out. With a queue, the most scripted runs at once. */
  readonly jobs?: number | undefined;
  /** This is told how far the scripted play has got that comes before a study's runs, or makes its forecast. */
  readonly onPreparing?: (done: number, all: number) => void;
}

export interface OpenStudy extends PreparedStudy<AnyResult> {
  readonly host: Host;
  /** It is undefined if the study must be played in this process. */
  readonly pool: PoolOptions | undefined;
  readonly members: ReadonlyArray<Member>;
  /** Reads how the stored runs stand. Given an account, it also brings that and the runs' limits up to date. */
  readEarlier(account?: Account): Promise<Earlier>;
}

/** Reads a study, loads its plugins and plans its arms. A `BadInput` about a file names the line at fault. */
export async function openStudy(
  source: StudySource,
  request: OpenRequest,
  makeHost: HostFactory,
  purpose: Purpose,
  workerScript: URL | undefined,
): Promise<OpenStudy> {
  const { content, file } = readSource(source);
  const folder = dirname(file?.path ?? ".");
  function rethrowWithLine(cause: unknown): never {
    throw file && cause instanceof BadInput ? file.locate(cause.message) : cause;
  }
  /** A path is relative to the study's file, unless it came from the command's changes. */
  function findFile(path: string): string {
    const isFromCommand = JSON.stringify(request.changes ?? {}).includes(JSON.stringify(path));
    return file && !isFromCommand ? resolve(folder, path) : path;
  }

  try {
    const definition = definitionOf(content, request);
    const plugins = [
      ...new Set([...resolved(request.plugins ?? [], "."), ...resolved(definition.plugins, folder)]),
    ];
    const host = await makeHost(plugins);
    // Paths stay as written in the configuration, because they name arms. The registry resolves them on use.
    host.registry.findFile = findFile;
    const members = await membersOf(definition.name, host);
    // A study goes on in the version of each business that it began with.
    host.registry.pinVersions(soleVersionsOf(members));
    const pool = poolFor(request.jobs, workerScript, plugins, host);
    const preparer = withProgress(pool ? poolPreparer(pool) : localPreparer(host), request.onPreparing);
    const prepared = await definition.prepare({ ...purpose, host, members, preparer, findFile });

    const readEarlier = async (account?: Account): Promise<Earlier> => {
      const continuing = { allowChangedPlugins: request.allowChangedPlugins ?? false, account };
      const { earlier, damaged } = await earlierRuns(prepared.plan, host, continuing).catch(rethrowWithLine);
      return { earlier: (await prepared.scoring?.adjust(earlier)) ?? earlier, damaged };
    };
    return { ...prepared, host, pool, members, readEarlier };
  } catch (cause) {
    return rethrowWithLine(cause);
  }
}

function poolFor(
  jobs: number | undefined,
  script: URL | undefined,
  plugins: Plugins,
  host: Host,
): PoolOptions | undefined {
  const size = jobs ?? availableParallelism();
  // A plugin that is an object cannot be handed to another process.
  return size > 1 && script && plugins.every(Predicate.isString)
    ? { size, script, plugins, host }
    : undefined;
}

function withProgress(preparer: Preparer, onPreparing: OpenRequest["onPreparing"]): Preparer {
  return (all, take) => {
    let done = 0;
    return preparer(all, (index, prepared) => {
      take(index, prepared);
      onPreparing?.(++done, all.length);
    });
  };
}

/** Makes the paths of plugin files absolute. Any other name is taken to be an installed package. */
function resolved(plugins: Plugins, folder: string): Plugins {
  return plugins.map((plugin) =>
    Predicate.isString(plugin) && existsSync(resolve(folder, plugin)) ? resolve(folder, plugin) : plugin,
  );
}
